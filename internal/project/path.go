package project

import (
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/text/unicode/norm"

	"smol/internal/config"
	"smol/internal/pathname"
)

// Key is equal for all spellings of one absolute path that differ in nothing
// the system cares about: separators, letter case on Windows and macOS, and
// the forms C:\x, \\?\C:\x and /c/x. It has forward slashes and follows no link.
// A Windows path is recognised on any system, since transcripts travel.
func Key(name string) string { return keyOn(runtime.GOOS, name) }

func keyOn(system, name string) string {
	if name == "" {
		return ""
	}
	if system == "windows" {
		name = config.WindowsPath(name)
	}
	switch {
	case system == "windows", strings.HasPrefix(name, `\\`), len(name) > 2 && name[1] == ':':
		name = strings.ToLower(pathname.Slashed(config.WindowsPath(name)))
	case system == "darwin":
		name = norm.NFC.String(strings.ToLower(name))
	}
	return path.Clean(name)
}

// Within reports whether name is folder or lies below it, however each is spelt.
func Within(name, folder string) bool { return keyWithin(Key(name), Key(folder)) }

// Below returns the rest of name, in its own spelling and with forward slashes, if it lies below folder.
func Below(name, folder string) (rest string, ok bool) {
	rest, found := strings.CutPrefix(Key(name), Key(folder)+"/")
	if !found || folder == "" {
		return "", false
	}
	return lastElements(pathname.Slashed(name), strings.Count(rest, "/")+1), true
}

func keyWithin(key, folder string) bool {
	rest, found := strings.CutPrefix(key, folder)
	return found && folder != "" && (rest == "" || rest[0] == '/' || folder == "/")
}

// lastElements returns the last n elements of name, in their own spelling and with forward slashes.
func lastElements(name string, n int) string {
	elements := strings.Split(path.Clean(filepath.ToSlash(name)), "/")
	return strings.Join(elements[max(0, len(elements)-n):], "/")
}
