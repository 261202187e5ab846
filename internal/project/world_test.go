package project

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"smol/internal/config"
	"smol/internal/disk"
)

// world is a scratch home in which a test moves, copies and clones folders.
type world struct {
	*testing.T
	env config.Env
}

func newWorld(t *testing.T, script string) world {
	w := world{t, config.Env{Home: disk.RealPath(t.TempDir()), Now: time.Now}}
	w.run(script)
	return w
}

// run does the commands of a script, which semicolons divide. "repo NAME" makes a repository with one commit.
// cp and rm take whole folders, and cp keeps the times of files, as a backup does. No shell is needed.
func (w world) run(script string) {
	w.Helper()
	const tick = 20 * time.Millisecond // of the file system's clock
	time.Sleep(tick)
	for command := range strings.SplitSeq(script, ";") {
		words := strings.Fields(command)
		if err := w.do(words[0], words[1:]); err != nil {
			w.Fatalf("%s: %v", command, err)
		}
	}
	time.Sleep(tick)
}

func (w world) do(command string, args []string) error {
	home := tree{w.T, w.env.Home, config.Env{Home: w.env.Home, Vars: map[string]string{"PATH": os.Getenv("PATH")}}}
	switch command {
	case "git":
		home.git(".", args...)
	case "repo":
		home.git(".", "init", "-q", args[0])
		home.git(args[0], "commit", "-q", "--allow-empty", "-m", args[0])
	case "mkdir":
		return os.MkdirAll(w.path(args[0]), 0o700)
	case "mv":
		return os.Rename(w.path(args[0]), w.path(args[1]))
	case "cp":
		return copyWithTimes(w.path(args[0]), w.path(args[1]))
	case "rm":
		return os.RemoveAll(w.path(args[0]))
	default:
		return fs.ErrInvalid
	}
	return nil
}

func copyWithTimes(from, to string) error {
	source := os.DirFS(from)
	if err := os.CopyFS(to, source); err != nil {
		return err
	}
	return fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		return os.Chtimes(filepath.Join(to, name), time.Time{}, info.ModTime())
	})
}
