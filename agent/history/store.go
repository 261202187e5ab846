package history

import (
	"cmp"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"smol/internal/config"
	"smol/internal/project"
)

// Store is the sessions of one workspace.
type Store struct {
	root      string // holds a folder for each workspace
	workspace string
	now       func() time.Time

	// These two are zero if sessions go by their path alone.
	env     config.Env
	project project.Project
}

// NewStore returns the sessions of a workspace, among all those under root.
func NewStore(root, workspace string, now func() time.Time) Store {
	return Store{root: root, workspace: workspace, now: now}
}

// FollowingMoves returns a Store that has the sessions of the workspace's project
// from wherever that has been, and none of another project that was at this path.
func (s Store) FollowingMoves(env config.Env, p project.Project) Store {
	s.env, s.project = env, p
	return s
}

// New starts a session. Close it when done.
func (s Store) New() *Log {
	log := create(filepath.Join(s.root, folderName(s.workspace)), s.workspace, "", s.now)
	log.lockDir = s.lockDir()
	return log
}

func (s Store) lockDir() string { return filepath.Join(s.root, ".locks") }

// maxFolderName leaves room within the 255 bytes of a file name.
const maxFolderName = 200

// folderName is pi's name for a workspace's folder. /w/shop-api and /w/shop/api share one.
func folderName(workspace string) string {
	name := strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(strings.TrimLeft(workspace, `/\`))
	return "--" + strings.ToValidUTF8(name[:min(len(name), maxFolderName)], "") + "--"
}

// All yields the sessions, the latest changed first.
func (s Store) All() iter.Seq[Info] { return s.matching("") }

// Open reads the session whose id starts with prefix; with no prefix, the latest. To go on with one, use Resume.
func (s Store) Open(prefix string) (*Log, error) {
	info, err := s.find(prefix)
	if err != nil {
		return nil, err
	}
	return Open(info.Path, s.now)
}

// Resume is Open for a session that is to go on, which only one Log may do at a
// time. If another does, it returns a copy: see [Log.CopyOf]. Close it when done.
func (s Store) Resume(prefix string) (*Log, error) {
	info, err := s.find(prefix)
	if err != nil {
		return nil, err
	}
	lock, taken := tryLock(s.lockDir(), info.ID) // The lock comes first, so that no line is added after the reading.
	log, err := Open(info.Path, s.now)
	if err != nil {
		lock.release()
		return nil, err
	}
	log.workspace, log.lockDir = s.workspace, s.lockDir()
	if taken {
		return log.copy(), nil
	}
	log.lock = lock
	return log, nil
}

func (s Store) find(prefix string) (Info, error) {
	var found []Info
	for info := range s.matching(prefix) {
		if prefix == "" {
			return info, nil
		}
		found = append(found, info)
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return Info{}, fmt.Errorf("%d sessions start with %q; give more of the id", len(found), prefix)
	case prefix == "":
		return Info{}, fmt.Errorf("there is no session to continue in %s", s.workspace)
	}
	return Info{}, fmt.Errorf("there is no session %q in %s; /resume lists them", prefix, s.workspace)
}

// matching yields the sessions whose id starts with prefix. One in which nothing was said is found only by its id.
func (s Store) matching(prefix string) iter.Seq[Info] {
	places, owns := s.identity()
	var files []Info
	for _, folder := range s.foldersOf(places) {
		files = append(files, listFolder(folder, prefix)...)
	}
	slices.SortFunc(files, func(a, b Info) int { return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(b.Path, a.Path)) })
	return func(yield func(Info) bool) {
		for _, info := range files {
			if describe(&info, owns) && (info.Title != "" || prefix != "") && !yield(info) {
				return
			}
		}
	}
}

// identity returns the paths that the workspace has had, and a test of whether a session is one of its own.
func (s Store) identity() (places []string, owns func(Header) bool) {
	here := project.Key(s.workspace)
	if s.project.Root == "" {
		return []string{s.workspace}, func(h Header) bool { return project.Key(h.Cwd) == here }
	}
	registry, _ := project.LoadRegistry(s.env) // Without the file's contents it goes by paths alone.
	inProject := registry.Scope(s.project)
	places = append(registry.Names(s.workspace, s.now()), s.workspace)
	return places, func(h Header) bool {
		if !inProject(h.Cwd, h.Time) {
			return false
		}
		if project.Key(h.Cwd) == here {
			return true
		}
		// A worktree that still exists keeps its sessions, since they speak of its files.
		today, _ := registry.Locate(h.Cwd, h.Time)
		return project.Key(today) == here
	}
}

// foldersOf returns the folders that may hold sessions from those places. Letter case is left to the test of each session.
func (s Store) foldersOf(places []string) (folders []string) {
	wanted := map[string]bool{}
	for _, place := range places {
		wanted[strings.ToLower(folderName(place))] = true
	}
	entries, _ := os.ReadDir(s.root) // Without the folder there are no sessions.
	for _, entry := range entries {
		if wanted[strings.ToLower(entry.Name())] {
			folders = append(folders, filepath.Join(s.root, entry.Name()))
		}
	}
	return folders
}
