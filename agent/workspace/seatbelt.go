package workspace

import (
	"fmt"
	"strings"
)

// seatbeltBase allows what builds need of macOS and no more.
const seatbeltBase = `(version 1)
(deny default)
(allow file-read* process-exec process-fork sysctl-read pseudo-tty ipc-posix-sem ipc-posix-shm user-preference-read)
(allow signal process-info* (target same-sandbox))
(allow file-write-data file-ioctl (literal "/dev/null") (literal "/dev/ptmx") (regex #"^/dev/(fd/|ttys)[0-9]+$"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.bsd.dirhelper"))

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

// seatbelt confines a command on macOS. Paths travel as parameters, so none is read as profile text.
func (w *Workspace) seatbelt(c Command) []string {
	argv := []string{"/usr/bin/sandbox-exec", "-D", "SCRATCH=" + w.jobs.scratch}
	var profile strings.Builder
	profile.WriteString(seatbeltBase)
	// The home folder has a rule because it may lie in /tmp.
	rules := append([]rule{{resolve(w.env.Home), readOnly}}, w.rules(c.Access)...)
	for i, r := range append(rules, rule{w.jobs.scratch, readWrite}) {
		argv = append(argv, "-D", fmt.Sprintf("P%d=%s", i, r.path))
		fmt.Fprintf(&profile, seatbeltRights[r.right], fmt.Sprintf(`(subpath (param "P%d"))`, i))
	}
	return append(argv, "-p", profile.String(), "/usr/bin/env", "TMPDIR="+w.jobs.scratch)
}
