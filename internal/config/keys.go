package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/joho/godotenv"

	"smol/internal/text"
	"smol/internal/textfile"
)

// maxFile is the size of the largest .env or settings file, in bytes.
const maxFile = 1 << 20

// Key is a key's value and where it was found. The zero Key means not set.
type Key struct {
	Value  string
	Source string // "environment", or a file's path
}

// Key looks name up in the environment, then in .env files from the working
// folder upward, then in smol's own .env. Files are read on every call, so a
// key added while the server runs works at once.
func (e Env) Key(name string) (Key, error) {
	return e.lookup(name, append(e.ProjectKeyFiles(), e.Data(".env")))
}

// ProjectKeyFiles returns the places of .env files from the working folder upward.
func (e Env) ProjectKeyFiles() []string {
	var files []string
	for dir := e.Dir; dir != ""; dir = filepath.Dir(dir) {
		files = append(files, filepath.Join(dir, ".env"))
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return files
}

// ReadKeys returns the values that a .env file gives to the wanted names. A file
// or line that cannot be read gives none; Key reports it to whoever needs that key.
func ReadKeys(file string, wanted func(name string) bool) map[string]string {
	content, _ := textfile.Read(file, maxFile)
	values := map[string]string{}
	for _, line := range strings.Split(text.LF(content), "\n") {
		if name, written := splitAssignment(line); wanted(name) {
			values[name], _ = parseValue(name, written)
		}
	}
	return values
}

// UserKey is Key without the .env files that a cloned repository could bring.
// Whatever decides where data goes, such as a URL, is read this way.
func (e Env) UserKey(name string) (Key, error) {
	return e.lookup(name, []string{e.Data(".env")})
}

func (e Env) lookup(name string, files []string) (Key, error) {
	// A host leaves "${NAME}" from its config in place when NAME is unset.
	if value := strings.TrimSpace(e.Vars[name]); value != "" && !strings.HasPrefix(value, "${") {
		return Key{value, "environment"}, nil
	}
	for _, file := range files {
		value, err := readKey(file, name)
		if err != nil {
			return Key{}, err
		}
		if value != "" {
			return Key{value, file}, nil
		}
	}
	return Key{}, nil
}

// readKey returns the last value that file gives name. Only that line goes to
// godotenv, which fails a whole file for one bad line and quotes secrets in its errors.
func readKey(file, name string) (string, error) {
	content, err := textfile.Read(file, maxFile)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, textfile.ErrNotFile) {
		return "", nil // none, another account's, or a Python virtualenv
	} else if err != nil {
		return "", err
	}
	number, written := lastAssignment(content, name)
	value, err := parseValue(name, written)
	if err != nil {
		return "", fmt.Errorf("%s line %d %w", file, number, err)
	}
	return value, nil
}

// parseValue reads the right-hand side of an assignment. Its errors continue a sentence about the line.
func parseValue(name, written string) (string, error) {
	if written == "" || written[0] == '#' {
		return "", nil
	}
	if written[0] != '\'' {
		if strings.HasPrefix(strings.TrimPrefix(written, `"`), "${") {
			return "", fmt.Errorf("sets %s from another variable; write the value itself", name)
		}
		// Left alone, godotenv would silently turn pa$SWORD into pa.
		written = strings.NewReplacer(`\$`, `\$`, `$`, `\$`).Replace(written)
	}
	values, err := godotenv.Unmarshal("KEY=" + written + "\n")
	if err != nil {
		return "", fmt.Errorf("does not parse; write it as %s=value", name)
	}
	return strings.TrimSpace(values["KEY"]), nil
}

// lastAssignment returns the number and the right-hand side of the last line that sets name.
func lastAssignment(content, name string) (number int, value string) {
	for i, line := range strings.Split(text.LF(content), "\n") {
		if left, right := splitAssignment(line); left == name {
			number, value = i+1, right
		}
	}
	return number, value
}

// splitAssignment returns the two sides of a line, or nothing if it sets nothing.
func splitAssignment(line string) (name, written string) {
	left, right, found := strings.Cut(line, "=")
	if !found {
		return "", ""
	}
	return strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(left), "export")), strings.TrimSpace(right)
}
