// Package disk asks what lies at a path. What cannot be reached counts as absent.
package disk

import (
	"os"
	"path/filepath"
)

// Exists reports whether anything lies at path, if only a link that dangles.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsDir reports whether path is a folder, or a link to one.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// IsFile reports whether path is anything but a folder, or a link to such a thing.
func IsFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// RealPath resolves the links in path, if it exists.
func RealPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return filepath.Clean(path)
}
