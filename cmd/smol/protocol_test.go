package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"smol/internal/text"
)

const helloLine = `{"jsonrpc":"2.0","id":"hello","method":"initialize",` +
	`"params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"0"}}}`

// wire is a real server process, spoken to line by line.
type wire struct {
	t   *testing.T
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func startWire(t *testing.T, home, dir string, flags ...string) *wire {
	return attachWire(t, smolCommand(t, home, dir, append([]string{"serve"}, flags...)...))
}

func attachWire(t *testing.T, cmd *exec.Cmd) *wire {
	cmd.Stderr = t.Output()
	in, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	return &wire{t, cmd, in, bufio.NewReader(out)}
}

func (w *wire) send(lines ...string) {
	if _, err := io.WriteString(w.in, strings.Join(lines, "\n")+"\n"); err != nil {
		w.t.Fatal(err)
	}
}

func (w *wire) next() gjson.Result {
	w.t.Helper()
	line, err := w.out.ReadString('\n')
	if err != nil {
		w.t.Fatalf("the server ended: %v", err)
	}
	return gjson.Parse(line)
}

func (w *wire) ask(line string) gjson.Result {
	w.t.Helper()
	w.send(line)
	return w.next()
}

// end closes the input, checks for a clean exit and returns what was still to come.
func (w *wire) end() (messages []gjson.Result) {
	w.t.Helper()
	w.in.Close()
	rest, _ := io.ReadAll(w.out)
	if err := w.cmd.Wait(); err != nil {
		w.t.Fatal(err)
	}
	for line := range strings.Lines(string(rest)) {
		messages = append(messages, gjson.Parse(line))
	}
	return messages
}

func callLine(id int, tool, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, id, tool, arguments)
}

// The recordings were made with a probe server: its tool recall stands for
// session_search, and its tool shape stays a tool that we do not have.
func TestRecordedHandshakes(t *testing.T) {
	recordings, _ := filepath.Glob("../../fixtures/handshakes/*.jsonl")
	if len(recordings) != 7 {
		t.Fatalf("found %d recordings", len(recordings))
	}
	for _, recording := range recordings {
		t.Run(filepath.Base(recording), func(t *testing.T) {
			data, err := os.ReadFile(recording)
			if err != nil {
				t.Fatal(err)
			}
			w := startWire(t, t.TempDir(), t.TempDir())
			for line := range strings.Lines(strings.ReplaceAll(string(data), `"recall"`, `"session_search"`)) {
				w.send(strings.TrimSpace(line))
				if request := gjson.Parse(line); request.Get("method").Exists() && request.Get("id").Exists() {
					checkAnswer(t, request, w.next())
				}
			}
			for _, extra := range w.end() {
				if extra.Get("id").Str != "listen:0" {
					t.Errorf("nobody asked for %s", extra)
				}
			}
		})
	}
}

func checkAnswer(t *testing.T, request, answer gjson.Result) {
	result := answer.Get("result")
	ok := answer.Get("id").Raw == request.Get("id").Raw
	switch request.Get("method").Str {
	case "initialize":
		ok = ok && result.Get("protocolVersion").Str == request.Get("params.protocolVersion").Str && result.Get("instructions").Str != ""
	case "server/discover":
		ok = ok && strings.Contains(result.Get("supportedVersions").Raw, "2026-07-28") && result.Get("instructions").Str != ""
	case "subscriptions/listen":
		ok = answer.Get("method").Str == "notifications/subscriptions/acknowledged"
	case "tools/list":
		ok = ok && result.Get("tools.#").Int() == 7 && len(answer.Raw) <= 9000
	case "tools/call":
		if request.Get("params.name").Str == "shape" {
			ok = ok && answer.Get("error.code").Int() == -32602
		} else {
			ok = ok && result.Get("content.0.text").Str != "" && !result.Get("isError").Bool() && !result.Get("structuredContent").Exists()
		}
	default:
		ok = ok && result.IsObject()
	}
	if !ok {
		t.Errorf("%s got %d bytes: %s", request.Get("method"), len(answer.Raw), answer)
	}
}

func TestBadLinesCostOneErrorEach(t *testing.T) {
	w := startWire(t, t.TempDir(), t.TempDir())
	w.send("{oops", "", " \r", "\ufeff"+helloLine+"\r")
	got := w.end()
	if len(got) != 2 || got[0].Get("error.code").Int() != -32700 || got[1].Get("result.serverInfo.name").Str != "smol" {
		t.Errorf("got %v", got)
	}
}

func TestPipedRequestsAreAnsweredInFull(t *testing.T) {
	w := startWire(t, t.TempDir(), t.TempDir())
	w.send(callLine(1, "memory", `{"action":"add","content":"One."}`),
		callLine(2, "session_search", `{"query":"flaky","limit":"5"}`),
		callLine(3, "session_search", `{"query":"flaky","session_id":"","limit":null}`))
	got := w.end()
	if len(got) != 3 {
		t.Fatalf("got %v", got)
	}
	for _, answer := range got {
		if answer.Get("result.content.0.text").Str == "" || answer.Get("result.isError").Bool() {
			t.Errorf("got %s", answer)
		}
	}
}

func TestALateCancellationTakesNothingBack(t *testing.T) {
	w := startWire(t, t.TempDir(), t.TempDir())
	w.ask(callLine(1, "memory", `{"action":"add","content":"Deploys on Fridays."}`))
	w.send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`)
	if got := w.ask(callLine(2, "memory", `{"action":"read"}`)); !strings.Contains(got.Raw, "Deploys on Fridays.") {
		t.Errorf("got %s", got)
	}
}

func TestAnOversizedRequestIsRefusedAndNotKept(t *testing.T) {
	w := startWire(t, t.TempDir(), t.TempDir())
	w.ask(helloLine)
	before := peakMemory(w.cmd.Process.Pid)
	params := `"method":"tools/call","params":{"name":"memory","arguments":{"id":99,"content":"`
	for id, c := range map[string]struct {
		head, tail string
		mib        int
	}{
		`1`:     {`{"jsonrpc":"2.0","id":1,` + params, `"}}}`, 128},
		`"end"`: {`{` + params, `"}},"jsonrpc":"2.0","id":"end"}`, 8},
	} {
		got := w.ask(c.head + strings.Repeat("x", c.mib<<20) + c.tail)
		if got.Get("id").Raw != id || !strings.Contains(got.Get("error.message").Str, "over the limit of 8 MiB") {
			t.Errorf("got %s", got)
		}
	}
	if got := w.ask(callLine(3, "memory", `{"action":"read"}`)); !got.Get("result").Exists() {
		t.Errorf("afterwards: %s", got)
	}
	if grown := peakMemory(w.cmd.Process.Pid) - before; grown > 80<<20 {
		t.Errorf("the server grew by %d MiB", grown>>20)
	}
}

// peakMemory returns a process's largest resident size in bytes, or 0 where there is no /proc.
func peakMemory(pid int) (kb int) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, field, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(field, &kb)
	return kb << 10
}

func TestSignalsAreACleanExit(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no such signals")
	}
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		w := startWire(t, t.TempDir(), t.TempDir())
		w.ask(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)
		if err := w.cmd.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		if err := w.cmd.Wait(); err != nil {
			t.Errorf("%v: %v", signal, err)
		}
	}
}

func TestTheHandshakeWritesNothing(t *testing.T) {
	home, dir := t.TempDir(), t.TempDir()
	if err := os.CopyFS(home, os.DirFS("../../fixtures/stores/claude")); err != nil {
		t.Fatal(err)
	}
	w := startWire(t, home, dir)
	w.ask(helloLine)
	w.ask(`{"jsonrpc":"2.0","id":1,"method":"prompts/list"}`)
	w.end()
	if _, err := os.Stat(filepath.Join(home, ".smol")); err == nil {
		t.Error("~/.smol was made before the tools were listed")
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		t.Errorf("the project holds %v", entries)
	}
}

func TestInstructionsFitEveryHost(t *testing.T) {
	home, dir := t.TempDir(), t.TempDir()
	w := startWire(t, home, dir)
	for _, target := range []string{"user", "memory", "global"} {
		for i := range 20 {
			fact := fmt.Sprintf("%s fact %d %s", target, i, strings.Repeat("é", 90))
			w.ask(callLine(i, "memory", fmt.Sprintf(`{"action":"add","target":%q,"content":"%s"}`, target, fact)))
		}
	}
	if frozen := w.ask(helloLine).Get("result.instructions").Str; strings.Contains(frozen, "fact 0") {
		t.Error("the snapshot changed during a session")
	}
	got := startWire(t, home, dir).ask(helloLine).Get("result.instructions").Str
	first, _, _ := strings.Cut(got, "\n")
	if text.Len(first) > 250 || text.Len(got) > 4000 ||
		!strings.Contains(got, "user fact 0") || strings.Contains(got, "global fact 19") || !strings.Contains(got, "read") {
		t.Errorf("got %d characters: %s", text.Len(got), got)
	}
	if got := startWire(t, home, dir, "--no-snapshot").ask(helloLine).Get("result.instructions").Str; got != first {
		t.Errorf("with --no-snapshot: %s", got)
	}
}
