package memory

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A question is a git command and the state of the repository that it is put
// to. One that found nothing is noted in the cache, so that neither a deleted
// project nor a repository without commits makes every call run git.
type question struct{ cache, text string }

func (m Memory) question(kind, gitDir string, args []string) question {
	q := question{m.env.Data("cache", "memory", folderName(gitDir, 0)+"."+kind), strings.Join(args, " ")}
	for _, name := range []string{"HEAD", "objects", "objects/pack", "refs/heads", "reftable"} {
		if info, err := os.Stat(filepath.Join(gitDir, name)); err == nil {
			q.text += fmt.Sprint(" ", info.ModTime().UnixNano())
		}
	}
	return q
}

func (q question) fruitless() bool {
	asked, err := os.ReadFile(q.cache)
	return err == nil && string(asked) == q.text
}

func (q question) noteFruitless() {
	if os.MkdirAll(filepath.Dir(q.cache), 0o700) == nil {
		_ = os.WriteFile(q.cache, []byte(q.text), 0o600) // only a cache
	}
}
