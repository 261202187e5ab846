package workspace

import (
	"fmt"
	"strings"
)

// seatbeltBase allows what builds need of macOS and no more. Its loopback is the machine's: macOS has no other.
const seatbeltBase = `(version 1)
(deny default)
(allow file-read* process-exec process-fork sysctl-read pseudo-tty ipc-posix-sem ipc-posix-shm user-preference-read)
(allow signal process-info* (target same-sandbox))
(allow file-write-data file-ioctl (literal "/dev/null") (literal "/dev/ptmx") (regex #"^/dev/(fd/|ttys)[0-9]+$"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.bsd.dirhelper"))
(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))
`

var seatbeltRights = map[right]string{
	readWrite: "(allow file-read* file-write* %s)\n",
	readOnly:  "(allow file-read* %[1]s)\n(deny file-write* %[1]s)\n",
	noAccess:  "(deny file-read* file-write* %s)\n",
}

// seatbelt confines a command on macOS. Paths travel as parameters, so none is read as profile text.
func (w *Workspace) seatbelt(c Command) []string {
	argv := []string{"/usr/bin/sandbox-exec"}
	var profile strings.Builder
	profile.WriteString(seatbeltBase)
	for i, r := range append(w.rules(c.Access), rule{w.scratch, readWrite}) {
		argv = append(argv, "-D", fmt.Sprintf("P%d=%s", i, r.path))
		fmt.Fprintf(&profile, seatbeltRights[r.right], fmt.Sprintf(`(subpath (param "P%d"))`, i))
	}
	return append(argv, "-p", profile.String(), "/usr/bin/env", "TMPDIR="+w.scratch)
}
