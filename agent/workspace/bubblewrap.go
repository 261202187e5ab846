package workspace

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"
)

// bubblewrap confines a command on Linux.
func (w *Workspace) bubblewrap(bwrap string, c Command) []string {
	argv := append(w.joinNetwork(bwrap, c.Background),
		"--unshare-user-try", "--unshare-pid", "--unshare-ipc", "--unshare-uts", "--cap-drop", "ALL", "--die-with-parent",
		"--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--bind", w.scratch, "/tmp", "--setenv", "TMPDIR", "/tmp")
	rules := append([]rule{{"/run", noAccess}}, w.rules(c.Access)...)
	if home := resolve(w.env.Home); home != "/tmp" && inside(home, "/tmp") {
		argv = append(argv, "--ro-bind", home, home)
	}
	var seal, covered []string
	for _, r := range rules {
		switch {
		case r.right == readWrite:
			argv = append(argv, "--bind", r.path, r.path)
		case r.right == readOnly:
			argv = append(argv, "--ro-bind", r.path, r.path)
		case isDir(r.path):
			argv, seal, covered = append(argv, "--tmpfs", r.path), append(seal, "--remount-ro", r.path), append(covered, r.path)
		case exists(r.path):
			argv = append(argv, "--dev-bind", os.DevNull, r.path) // it reads as empty, which upsets fewer programs
		}
	}
	// A read-only mount does not keep a command from connecting to a socket on it.
	for _, socket := range sockets() {
		if !inside(socket, covered...) && (!inside(socket, "/tmp") || inside(socket, w.Root, resolve(w.env.Home))) {
			argv = append(argv, "--ro-bind", os.DevNull, socket)
		}
	}
	argv = append(argv, "--ro-bind-try", "/run/current-system", "/run/current-system") // NixOS keeps its programs here
	return append(append(argv, seal...), "--chdir", w.Root, "--")
}

// sockets lists the paths of the Unix sockets that are open outside the sandbox.
func sockets() (paths []string) {
	table, _ := os.ReadFile("/proc/net/unix")
	for line := range strings.Lines(string(table)) {
		if _, path, ok := strings.Cut(strings.TrimSuffix(line, "\n"), " /"); ok {
			if info, err := os.Stat("/" + path); err == nil && info.Mode()&os.ModeSocket != 0 {
				paths = append(paths, resolve("/"+path))
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// joinNetwork starts bwrap with a loopback and no other network. From the first
// background job on, all commands share one, so that they can reach that job.
func (w *Workspace) joinNetwork(bwrap string, background bool) []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !background && w.network == nil {
		return []string{bwrap, "--unshare-net"}
	}
	nsenter, _ := w.Program("nsenter")
	join := func(pid string) []string {
		return []string{nsenter, "--target", pid, "--user", "--net", "--preserve-credentials", bwrap}
	}
	if w.network == nil && nsenter != "" {
		w.network, _ = start("/", w.env.Environ("PATH"), []string{bwrap, "--unshare-user", "--unshare-net", "--die-with-parent",
			"--dev-bind", "/", "/", "/bin/sh", "-c", "echo $$; exec sleep 2147483647"}, nil)
		if pid := firstLine(w.network); try(append(join(pid), "--unshare-user", "--ro-bind", "/", "/", "/bin/sh", "-c", ":")) == nil {
			w.peer = pid
		}
	}
	// Were the holder gone, its id could be that of a process with a real network.
	if w.peer != "" {
		if _, ended := w.network.Wait(context.Background(), 0); !ended {
			return join(w.peer)
		}
	}
	return []string{bwrap, "--unshare-net"}
}

func firstLine(job *Job) (line string) {
	for ended := job == nil; !ended && !strings.Contains(line, "\n"); line += job.Output() {
		_, ended = job.Wait(context.Background(), time.Millisecond)
	}
	return strings.TrimSpace(line)
}
