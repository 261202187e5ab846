// Package config holds what smol takes from outside: the process's
// surroundings, config.json and keys. Only Process looks at the real process;
// everything else works on the Env that main passes down.
package config

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
	"unicode"

	"smol/internal/pathname"
)

// Env is the surroundings of one run.
type Env struct {
	Home string            // the user's home folder
	Dir  string            // the working folder
	Vars map[string]string // environment variables
	Now  func() time.Time
	HTTP *http.Client
}

// Process returns the surroundings of this process. Only a main package calls it.
func Process() (Env, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return Env{}, fmt.Errorf("%w; set it to your home folder", err)
	}
	dir, err := os.Getwd()
	if err != nil {
		// A host may start us in a folder that is gone. Home is never a project.
		dir = home
	}
	vars := map[string]string{}
	for _, pair := range os.Environ() {
		name, value, _ := strings.Cut(pair, "=")
		if runtime.GOOS == "windows" {
			name = strings.ToUpper(name)
		}
		vars[name] = value
	}
	return Env{Home: home, Dir: dir, Vars: vars, Now: time.Now, HTTP: &http.Client{}}, nil
}

// Data returns a path under smol's own folder: $SMOL_HOME, or ~/.smol.
// A relative $SMOL_HOME counts from home, since hosts start us anywhere.
func (e Env) Data(elem ...string) string {
	root := filepath.Join(e.Home, ".smol")
	if moved := e.Vars["SMOL_HOME"]; moved != "" {
		e.Dir = e.Home
		root = e.Expand(moved)
	}
	return filepath.Join(root, filepath.Join(elem...))
}

// Expand makes path absolute. It resolves a leading ~, which no shell has
// touched when the path comes from a JSON file or a model.
func (e Env) Expand(path string) string {
	if runtime.GOOS == "windows" {
		path = WindowsPath(path)
	}
	slashed := filepath.ToSlash(path)
	switch {
	case path == "~", strings.HasPrefix(slashed, "~/"):
		return filepath.Join(e.Home, path[1:])
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	case strings.HasPrefix(slashed, "/"): // on Windows, the top of the working folder's drive
		return filepath.Clean(filepath.VolumeName(e.Dir) + path)
	}
	return filepath.Join(e.Dir, path)
}

// WindowsPath turns the spellings \\?\C:\x and, from Git Bash, /c/x into the usual ones.
func WindowsPath(path string) string {
	slashed := pathname.Slashed(path) + "/"
	if len(slashed) > 2 && path[0] == '/' && slashed[2] == '/' && unicode.IsLetter(rune(path[1])) {
		return path[1:2] + `:\` + path[min(len(path), 3):]
	}
	return pathname.Plain(path)
}

// Tilde shortens a path inside the home folder for display.
func (e Env) Tilde(path string) string {
	if rel, ok := pathname.Inside(path, e.Home); ok {
		return filepath.Join("~", rel)
	}
	return path
}

// LookPath finds a program on the PATH of e. Relative folders are passed over,
// and so is each folder for which a skip function returns true.
func (e Env) LookPath(program string, skip ...func(dir string) bool) (path string, found bool) {
	for _, dir := range filepath.SplitList(e.Vars["PATH"]) {
		if !filepath.IsAbs(dir) {
			continue
		}
		path, err := exec.LookPath(filepath.Join(dir, program))
		if err == nil && !slices.ContainsFunc(skip, func(skips func(string) bool) bool { return skips(dir) }) {
			return path, true
		}
	}
	return "", false
}

// Environ returns those of the named variables that are set, for a child process.
// The result is never nil, which os/exec would take to mean "inherit everything".
func (e Env) Environ(names ...string) []string {
	pairs := []string{}
	for _, name := range names {
		if value, ok := e.Vars[name]; ok {
			pairs = append(pairs, name+"="+value)
		}
	}
	return pairs
}
