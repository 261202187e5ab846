package project

import (
	"path/filepath"
	"strings"

	"smol/internal/textfile"
)

// maxPointer is the size of the largest pointer file that git accepts, in bytes.
const maxPointer = 1 << 20

// GitPointer returns the path that one of git's pointer files holds: a .git that is a file, a commondir
// or a gitdir. It is no more lenient than git, since the sandbox must check the folder that git will use.
// The path is not cleaned either: .. after a link leads elsewhere than it seems to.
func GitPointer(file string) (path string, ok bool) {
	content, err := textfile.ReadBytes(file, maxPointer)
	if err != nil {
		return "", false
	}
	path = strings.TrimRight(string(content), "\r\n")
	path, _, _ = strings.Cut(path, "\x00")
	if filepath.Base(file) != "commondir" {
		path = strings.TrimPrefix(path, "gitdir: ")
	}
	if !filepath.IsAbs(path) {
		path = filepath.Dir(file) + string(filepath.Separator) + path
	}
	return path, true
}
