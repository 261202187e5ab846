package workspace

import (
	"os"
	"slices"
	"strings"

	"smol/internal/disk"
)

// bubblewrap confines a command on Linux.
func (w *Workspace) bubblewrap(bwrap string, c Command) []string {
	argv := append(w.joinNetwork(bwrap, c.Background),
		"--unshare-user-try", "--unshare-pid", "--unshare-ipc", "--unshare-uts", "--cap-drop", "ALL", "--die-with-parent",
		"--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--bind", w.jobs.scratch, "/tmp", "--setenv", "TMPDIR", "/tmp")
	home := resolve(w.env.Home)
	if home != "/tmp" && inside(home, "/tmp") {
		argv = append(argv, "--ro-bind", home, home)
	}
	var emptied []string // the folders that an empty one covers
	for _, r := range append([]rule{{"/run", noAccess}}, w.rules(c.Access)...) {
		switch {
		case r.right == readWrite:
			argv = append(argv, "--bind", r.path, r.path)
		case r.right == readOnly:
			argv = append(argv, "--ro-bind", r.path, r.path)
		case disk.IsDir(r.path):
			argv = append(argv, "--tmpfs", r.path)
			emptied = append(emptied, r.path)
		case disk.Exists(r.path):
			argv = append(argv, "--dev-bind", os.DevNull, r.path) // A file that reads as empty upsets fewer programs than an error.
		}
	}
	// A read-only mount does not keep a command from connecting to a socket on it.
	for _, socket := range openSockets() {
		visible := !inside(socket, "/tmp") || inside(socket, w.Root, home)
		if visible && !inside(socket, emptied...) {
			argv = append(argv, "--ro-bind", os.DevNull, socket)
		}
	}
	argv = append(argv, "--ro-bind-try", "/run/current-system", "/run/current-system") // NixOS keeps its programs here.
	// The empty folders become read-only last, since the mounts inside them need their mount points made first.
	for _, folder := range emptied {
		argv = append(argv, "--remount-ro", folder)
	}
	return append(argv, "--chdir", w.Root, "--")
}

// openSockets lists the paths of the Unix sockets that are open outside the sandbox.
func openSockets() (paths []string) {
	table, _ := os.ReadFile("/proc/net/unix")
	for line := range strings.Lines(string(table)) {
		_, path, ok := strings.Cut(strings.TrimSuffix(line, "\n"), " /")
		if !ok {
			continue
		}
		if info, err := os.Stat("/" + path); err == nil && info.Mode()&os.ModeSocket != 0 {
			paths = append(paths, resolve("/"+path))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
