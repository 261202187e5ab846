package workspace

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// seatbeltBase allows what builds need of macOS and no more.
const seatbeltBase = `(version 1)
(deny default)
(allow file-read* process-exec process-fork sysctl-read pseudo-tty ipc-posix-sem ipc-posix-shm user-preference-read)
(allow signal process-info* (target same-sandbox))
(allow file-write-data file-ioctl (literal "/dev/null") (regex #"^/dev/fd/[0-9]+$"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.bsd.dirhelper"))

; Either of these would show the environment of any process, and so the agent's keys. The default does not cover the second.
(deny sysctl-read (sysctl-name-regex #"procargs"))
(deny process-info-pidinfo)
(allow process-info-pidinfo (target same-sandbox))

; A command may use the terminals that it opens, and none of the user's.
(deny file-read* (regex #"^/dev/ttys[0-9]+$"))
(allow file-read* file-write* file-ioctl (literal "/dev/ptmx")
  (require-all (regex #"^/dev/ttys[0-9]+$") (extension "com.apple.sandbox.pty")))

; Java asks for the processor's type by a write, and runtimes ask about power and preferences as they start.
(allow sysctl-write (sysctl-name "kern.grade_cputype"))
(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))
(allow mach-lookup (global-name "com.apple.PowerManagement.control") (global-name "com.apple.cfprefsd.daemon")
  (global-name "com.apple.cfprefsd.agent") (local-name "com.apple.cfprefsd.agent"))

; macOS has one loopback and one /tmp for all. A bare mktemp ignores TMPDIR, and makes tmp.* in the user's folder.
(allow file-write* (subpath "/private/tmp") (regex #"^/private/var/folders/[^/]+/[^/]+/T/tmp\."))

; A dual-stack listener binds to an address that is not called localhost. Only the loopback can reach it.
(allow network-bind (local ip "*:*"))
(allow network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))

; Tools such as tsx talk to their children through a Unix socket in TMPDIR.
(allow system-socket (socket-domain AF_UNIX))
(allow network-bind (local unix-socket (subpath (param "SCRATCH"))))
(allow network-outbound (remote unix-socket (subpath (param "SCRATCH"))))
`

var seatbeltRights = map[right]string{
	readWrite: "(allow file-read* file-write* %s)\n",
	readOnly:  "(allow file-read* %[1]s)\n(deny file-write* %[1]s)\n",
	noAccess:  "(deny file-read* file-write* %s)\n",
}

// seatbeltEnd lets a command see that a hidden path exists. Node and Python look at each folder
// on the way to a skill's script, and git at each file that it tracks.
const seatbeltEnd = "(allow file-read-metadata)\n"

// seatbelt confines a command on macOS. Paths travel as parameters, so none is read as profile text.
func (w *Workspace) seatbelt(c Command) []string {
	argv := []string{"/usr/bin/sandbox-exec", "-D", "SCRATCH=" + w.jobs.scratch}
	var profile strings.Builder
	profile.WriteString(seatbeltBase)
	add := func(format, filter, path string) {
		name := fmt.Sprintf("P%d", len(argv))
		argv = append(argv, "-D", name+"="+path)
		fmt.Fprintf(&profile, format, fmt.Sprintf("(%s (param %q))", filter, name))
	}
	// The home folder has a rule because it may lie in /tmp.
	rules := slices.Concat([]rule{{resolve(w.env.Home), readOnly}}, w.rules(c.Access), []rule{{w.jobs.scratch, readWrite}})
	for _, r := range rules {
		add(seatbeltRights[r.right], "subpath", r.path)
	}
	// A rule holds for a path, not for a file. Renaming a folder would carry the file away from it.
	for _, path := range withFoldersAbove(rules) {
		add("(deny file-write-unlink %s)\n", "literal", path)
	}
	profile.WriteString(seatbeltEnd)
	return append(argv, "-p", profile.String(), "/usr/bin/env", "TMPDIR="+w.jobs.scratch)
}

func withFoldersAbove(rules []rule) (paths []string) {
	for _, r := range rules {
		for path := r.path; path != filepath.Dir(path); path = filepath.Dir(path) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// inSharedTemp reports whether path is in one of the temporary folders that the sandbox of macOS shares with the user.
func inSharedTemp(path, home string) bool {
	return runtime.GOOS == "darwin" && inside(path, "/private/tmp", "/private/var/folders") && !inside(path, resolve(home))
}
