package agent_test

import (
	"fmt"
	"os"
	"testing"
)

// macProgram tries what the profile has rules for. It asks for the environment of the process that runs these tests.
const macProgram = `package shop

import ("net"; "os"; "strconv"; "syscall"; "testing"; "unsafe")

func TestSocket(t *testing.T) {
	folder := os.Getenv("TMPDIR") + "/pymp-12345678"
	os.Mkdir(folder, 0o700)
	own, err := net.Listen("unix", folder+"/listener-12345678")
	if err == nil { _, err = net.Dial("unix", own.Addr().String()) }
	if err != nil { t.Fatal(err) }
}

func TestDualStack(t *testing.T) {
	own, err := net.Listen("tcp", ":0")
	if err == nil { _, err = net.Dial("tcp", "127.0.0.1:"+strconv.Itoa(own.Addr().(*net.TCPAddr).Port)) }
	if err != nil { t.Fatal(err) }
}

func TestEnvironment(t *testing.T) {
	pid, _ := strconv.Atoi(os.Getenv("OF"))
	name, buffer := [3]int32{1, 49, int32(pid)}, make([]byte, 256<<10) // kern.procargs2
	size := len(buffer)
	_, _, errno := syscall.Syscall6(syscall.SYS___SYSCTL, uintptr(unsafe.Pointer(&name)), 3,
		uintptr(unsafe.Pointer(&buffer[0])), uintptr(unsafe.Pointer(&size)), 0, 0)
	if errno != 0 { t.Fatal(errno) }
}
`

func TestTheSandboxOfMacOS(t *testing.T) {
	r := newRig(t, nil)
	r.needSandbox()
	r.shareGoCache()
	r.write("go.mod", "module shop\n\ngo 1.22\n")
	r.write("shop_test.go", macProgram)
	r.write("books/2026/ledger", "planted")
	r.write("~/.claude/skills/ship/run.sh", "")
	r.configure(args{"agent": args{"sandbox": args{"hidden": []string{"books/2026"}}}})
	f := r.open()
	r.play(f,
		step{bash(`file=$(mktemp) && folder=$(mktemp -d /tmp/shop.XXXXXX) && rm -r "$file" "$folder" && echo made`), "made"},
		step{bash("cat <<END >/dev/stdout\nhere\nEND"), "here"},
		step{bash("go test -vet=off -run 'Socket|DualStack'"), "ok"},
		step{bash(fmt.Sprintf("OF=%d go test -vet=off -run Environment", os.Getpid())), "!not permitted"},
		step{bash("mv books moved && cat moved/2026/ledger"), "!not permitted"},
		step{bash("test -d ~/.claude && ls ~/.claude/skills/ship"), "run.sh"},
		step{bash("ls ~/.claude"), "!not permitted"},
	)
	contains(t, f.story(), "!planted")
}
