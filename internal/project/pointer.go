package project

import (
	"path/filepath"
	"strings"

	"smol/internal/textfile"
)

// maxPointer is the size of the largest pointer file that git accepts, in bytes.
const maxPointer = 1 << 20

// GitPointer returns the path that one of git's pointer files holds: a .git that is a file, a commondir
// or a gitdir. Links in the path are not followed.
func GitPointer(file string) (path string, ok bool) {
	content, err := textfile.Read(file, maxPointer)
	if err != nil {
		return "", false
	}
	path = strings.TrimSpace(strings.TrimPrefix(content, "gitdir:"))
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(file), path)
	}
	return path, true
}
