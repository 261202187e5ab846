package workspace

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"smol/internal/project"
)

// maxFolders is how many folders are searched for repositories, the shallowest first.
const maxFolders = 50_000

// A folder is a listing, which holds for as long as its stamp does.
type folder struct {
	stamp   project.Stamp
	git     string
	folders []string
}

// find returns every .git in the workspace, outside node_modules. It runs around
// each command, so it lists only the folders that have changed.
func (g *guard) find() (found []string) {
	// A folder can change again within one tick of the file system's clock.
	settled := g.env.Now().Add(-2 * time.Second).UnixNano()
	before := g.folders
	g.folders = make(map[string]folder, len(before))
	for queue, seen := []string{g.root}, 0; len(queue) > 0 && seen < maxFolders; queue, seen = queue[1:], seen+1 {
		now, err := project.Lstat(queue[0])
		if err != nil {
			continue
		}
		f, ok := before[queue[0]]
		if !ok || f.stamp != now.Stamp {
			f = list(queue[0])
		}
		if f.stamp = now.Stamp; now.Changed < settled {
			g.folders[queue[0]] = f
		}
		if queue = append(queue, f.folders...); f.git != "" {
			found = append(found, f.git)
		}
	}
	// The workspace may be one folder of a repository that keeps its hooks there.
	for dir := g.root; dir != filepath.Dir(dir) && !exists(filepath.Join(dir, ".git")); {
		if dir = filepath.Dir(dir); exists(filepath.Join(dir, ".git")) {
			found = append(found, filepath.Join(dir, ".git"))
		}
	}
	return found
}

func list(dir string) (f folder) {
	entries, _ := os.ReadDir(dir) // what we cannot list, a command cannot either
	for _, e := range entries {
		if strings.EqualFold(e.Name(), ".git") {
			f.git = filepath.Join(dir, ".git")
		} else if e.IsDir() && e.Name() != "node_modules" {
			f.folders = append(f.folders, filepath.Join(dir, e.Name()))
		}
	}
	return f
}
