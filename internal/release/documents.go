package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// pageLicences is the notice for the libraries in the browser front's bundle.
const pageLicences = "agent/web/dist/LICENSES.txt"

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|unlicense)`)

// addDocuments fills dir with the manual and the licences of all that the programs contain.
func addDocuments(dir string, target toolchain) error {
	if err := os.CopyFS(filepath.Join(dir, "docs"), os.DirFS("docs")); err != nil {
		return err
	}
	copies := map[string]string{"licenses/browser-page.txt": pageLicences}
	for _, name := range []string{"README.md", "CHANGELOG.md", "CONTRIBUTING.md", "LICENSE"} {
		copies[name] = name
	}
	sources, err := linked(target)
	if err != nil {
		return err
	}
	for module, source := range sources {
		entries, err := os.ReadDir(source)
		if err != nil {
			return err
		}
		entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool {
			return e.IsDir() || !licenceName.MatchString(e.Name())
		})
		if len(entries) == 0 {
			return fmt.Errorf("%s has no licence file, so it cannot be shipped", module)
		}
		for _, entry := range entries {
			copies[filepath.Join("licenses", module, entry.Name())] = filepath.Join(source, entry.Name())
		}
	}
	for name, source := range copies {
		if err := copyFile(filepath.Join(dir, name), source); err != nil {
			return err
		}
	}
	return nil
}

// linked returns the source folder of Go itself and of each module in the programs, by name and version.
func linked(target toolchain) (map[string]string, error) {
	goroot, err := target.run("env", "GOROOT")
	if err != nil {
		return nil, err
	}
	const moduleAndFolder = "{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}"
	list, err := target.run("list", "-deps", "-f", moduleAndFolder, "./cmd/...")
	sources := map[string]string{"go": goroot}
	for line := range strings.Lines(list) {
		if module, dir, found := strings.Cut(strings.TrimSpace(line), " "); found {
			sources[module] = dir
		}
	}
	return sources, err
}

func copyFile(to, from string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o644)
}
