package workspace

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"smol/internal/disk"
	"smol/internal/project"
)

// maxFolders is how many folders are searched for repositories, the shallowest first.
const maxFolders = 50_000

// A folder is a listing, which holds for as long as its stamp does.
type folder struct {
	stamp      project.Stamp
	hasGit     bool
	subfolders []string
}

// find returns every .git in the workspace, outside node_modules. It runs around
// each command, so it lists only the folders that have changed.
func (g *gitGuard) find() (found []string) {
	// A folder can change again within one tick of the file system's clock, so a young listing is not kept.
	settled := g.env.Now().Add(-2 * time.Second).UnixNano()
	before := g.folders
	g.folders = make(map[string]folder, len(before))
	queue := []string{g.root}
	for i := 0; i < min(len(queue), maxFolders); i++ {
		dir := queue[i]
		now, err := project.Lstat(dir)
		if err != nil {
			continue
		}
		listed, ok := before[dir]
		if !ok || listed.stamp != now.Stamp {
			listed = listFolder(dir, now.Stamp)
		}
		if now.Changed < settled {
			g.folders[dir] = listed
		}
		if listed.hasGit {
			found = append(found, filepath.Join(dir, ".git"))
		}
		queue = append(queue, listed.subfolders...)
	}
	return append(found, enclosingRepository(g.root)...)
}

// enclosingRepository finds the .git above a workspace that has none of its own. Its hooks may lie in the workspace.
func enclosingRepository(root string) []string {
	if disk.Exists(filepath.Join(root, ".git")) {
		return nil
	}
	for dir := root; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if git := filepath.Join(filepath.Dir(dir), ".git"); disk.Exists(git) {
			return []string{git}
		}
	}
	return nil
}

func listFolder(dir string, stamp project.Stamp) folder {
	listed := folder{stamp: stamp}
	entries, _ := os.ReadDir(dir) // What we cannot list, a command cannot either.
	for _, e := range entries {
		if strings.EqualFold(e.Name(), ".git") {
			listed.hasGit = true
		} else if e.IsDir() && e.Name() != "node_modules" {
			listed.subfolders = append(listed.subfolders, filepath.Join(dir, e.Name()))
		}
	}
	return listed
}
