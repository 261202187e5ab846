package host

import (
	"path/filepath"
	"runtime"
	"strings"

	"smol/internal/config"
)

// A Folder lists the places where a host looks for one of its folders or files, in the host's order.
// A place begins with ~ for the home folder, or with $NAME, and then counts only if that variable is
// set. A leading "linux:", "darwin:" or "windows:" limits it to that system.
type Folder []string

// Path returns the place that the host uses, whether or not it exists, or "" if there is none.
func (f Folder) Path(env config.Env) string {
	if paths := f.Paths(env); len(paths) > 0 {
		return paths[0]
	}
	return ""
}

// Paths returns every place that counts on this system, beginning with the one that the host uses.
func (f Folder) Paths(env config.Env) []string { return f.pathsOn(runtime.GOOS, env) }

func (f Folder) pathsOn(system string, env config.Env) (paths []string) {
	env.Dir = env.Home // Hosts start smol anywhere, so a relative value counts from home.
	for _, place := range f {
		only, start, rest := parsePlace(place)
		if only != "" && only != system {
			continue
		}
		if name, isVariable := strings.CutPrefix(start, "$"); isVariable {
			start = env.Vars[name]
		}
		if start != "" {
			paths = append(paths, filepath.Join(env.Expand(start), rest))
		}
	}
	return paths
}

func (f Folder) variables() (names []string) {
	for _, place := range f {
		_, start, _ := parsePlace(place)
		if name, isVariable := strings.CutPrefix(start, "$"); isVariable {
			names = append(names, name)
		}
	}
	return names
}

// parsePlace splits "windows:$APPDATA/Code/User" into "windows", "$APPDATA" and "Code/User".
func parsePlace(place string) (system, start, rest string) {
	if before, after, found := strings.Cut(place, ":"); found {
		system, place = before, after
	}
	start, rest, _ = strings.Cut(place, "/")
	return system, start, rest
}

// xdgConfig is for hosts that follow the XDG convention on every system.
func xdgConfig(path string) Folder { return Folder{"$XDG_CONFIG_HOME/" + path, "~/.config/" + path} }

// xdgData is for hosts that follow the XDG convention on every system.
func xdgData(path string) Folder { return Folder{"$XDG_DATA_HOME/" + path, "~/.local/share/" + path} }

// AppData is where a desktop application, such as VS Code and its forks, keeps its files on each system.
func AppData(path string) Folder {
	return Folder{
		"darwin:~/Library/Application Support/" + path,
		"windows:$APPDATA/" + path, "windows:~/AppData/Roaming/" + path,
		"$XDG_CONFIG_HOME/" + path, "~/.config/" + path,
	}
}

// localAppData is where a native program keeps its data on Windows.
func localAppData(path string) Folder {
	return Folder{"windows:$LOCALAPPDATA/" + path, "windows:~/AppData/Local/" + path}
}
