package main

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// rememberIn makes a project under home, with a fact in its memory, and returns its URI.
func rememberIn(t *testing.T, home, name, fact string) string {
	dir := filepath.Join(home, name)
	if err := os.MkdirAll(filepath.Join(dir, ".git", "refs"), 0o700); err != nil {
		t.Fatal(err)
	}
	if out, err := smolCommand(t, home, dir, "call", "memory", "action=add", "content="+fact).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(dir), "/")}).String()
}

func wantCount(t *testing.T, text, phrase string, want int) {
	t.Helper()
	if got := strings.Count(text, phrase); got != want {
		t.Errorf("%q stands %d times, want %d, in:\n%s", phrase, got, want, text)
	}
}

const savePlan = `{"topic":"Rounding","content":"- [ ] Round half up"}`

// answerRoots reads the server's request for roots, answers it, and returns the message that follows.
func (w *wire) answerRoots(uris ...string) string {
	w.t.Helper()
	request := w.next()
	if request.Get("method").Str != "roots/list" {
		w.t.Fatalf("the server sent %s", request.Raw)
	}
	roots := `[{"uri":"` + strings.Join(uris, `"},{"uri":"`) + `"}]`
	return w.ask(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":{"roots":%s}}`, request.Get("id").Raw, roots)).Raw
}

func TestAServerStartedAtHomeTakesItsProjectFromRoots(t *testing.T) {
	home := t.TempDir()
	shop := rememberIn(t, home, "my shop", "Prices are whole cents.")
	blog := rememberIn(t, home, "blog", "Posts are Markdown.")
	w := startWire(t, home, home)
	w.ask(strings.Replace(helloLine, `"capabilities":{}`, `"capabilities":{"roots":{"listChanged":true}}`, 1))

	w.send(callLine(1, "smol_plan", savePlan))
	wantCount(t, w.answerRoots("vscode-vfs://github/a/b", "file:///gone", shop, blog), "Prices are whole cents.", 1)
	if _, err := os.Stat(filepath.Join(home, "my shop", ".smol", "plans")); err != nil {
		t.Error(err)
	}
	wantCount(t, w.ask(callLine(2, "smol_plan", `{"action":"list"}`)).Raw, "# smol memory", 0)
	wantCount(t, w.ask(`{"jsonrpc":"2.0","id":3,"method":"resources/read","params":{"uri":"smol://briefing"}}`).Raw, "Round half up", 1)

	w.send(`{"jsonrpc":"2.0","method":"notifications/roots/list_changed"}`, callLine(4, "smol_plan", savePlan))
	wantCount(t, w.answerRoots(blog), "Posts are Markdown.", 1)
	w.end()
}

func TestRootsInTheStatelessProtocol(t *testing.T) {
	home := t.TempDir()
	shop := rememberIn(t, home, "shop", "Prices are whole cents.")
	call := `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"smol_plan","arguments":` + savePlan + `%s,"_meta":{` +
		`"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{"roots":{}}}}}`
	w := startWire(t, home, home)
	question := w.ask(fmt.Sprintf(call, 1, "")).Get("result")
	wantCount(t, question.Get("inputRequests.roots").Raw, "roots/list", 1)
	answer := fmt.Sprintf(`,"requestState":%s,"inputResponses":{"roots":{"roots":[{"uri":%q}]}}`, question.Get("requestState").Raw, shop)
	wantCount(t, w.ask(fmt.Sprintf(call, 2, answer)).Raw, "Prices are whole cents.", 1)
	w.end()
}

func TestACallGoesOnWhenTheClientRefusesRoots(t *testing.T) {
	home := t.TempDir()
	w := startWire(t, home, home)
	w.ask(strings.Replace(helloLine, `"capabilities":{}`, `"capabilities":{"roots":{}}`, 1))
	request := w.ask(callLine(1, "smol_plan", savePlan))
	refusal := fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"error":{"code":-32601,"message":"no"}}`, request.Get("id").Raw)
	wantCount(t, w.ask(refusal).Raw, "no project", 1)
	wantCount(t, w.ask(callLine(2, "smol_plan", savePlan)).Raw, "no project", 1)
	w.end()
}

func TestAnUnfilledPlaceholderLeavesTheWorkingFolder(t *testing.T) {
	home := t.TempDir()
	rememberIn(t, home, "shop", "Prices are whole cents.")
	w := startWire(t, home, filepath.Join(home, "shop"), "--project", "${workspaceFolder}")
	wantCount(t, w.ask(helloLine).Raw, "Prices are whole cents.", 1)
	w.end()
}

func TestAModelThatReadsItsMemoryFirstGetsEachEntryOnce(t *testing.T) {
	home := t.TempDir()
	rememberIn(t, home, "shop", "Prices are whole cents.")
	for _, read := range []string{`{"action":"read"}`, `{"action":"read","target":"user"}`} {
		w := startWire(t, home, filepath.Join(home, "shop"), "--no-snapshot", "--host", "zed")
		told := w.ask(helloLine).Raw + w.ask(callLine(1, "memory", read)).Raw + w.ask(callLine(2, "smol_plan", `{"action":"list"}`)).Raw
		wantCount(t, told, "Prices are whole cents.", 1)
		w.end()
	}
}

func TestTheFirstReplyCarriesTheSnapshotUnlessTheHookHasRun(t *testing.T) {
	home := t.TempDir()
	rememberIn(t, home, "shop", "Prices are whole cents.")
	dir := filepath.Join(home, "shop")
	conversation := func(host string) string {
		w := startWire(t, home, dir, "--no-snapshot", "--host", host)
		defer w.end()
		return w.ask(helloLine).Raw + w.ask(callLine(1, "smol_plan", savePlan)).Raw + w.ask(callLine(2, "smol_plan", `{"action":"list"}`)).Raw
	}
	wantCount(t, conversation("claude"), "Prices are whole cents.", 1)

	hook := smolCommand(t, home, dir, "context", "--hook", "claude")
	hook.Stdin = strings.NewReader(`{"hook_event_name":"SessionStart","source":"startup"}`)
	told, err := hook.Output()
	if err != nil {
		t.Fatal(err)
	}
	wantCount(t, string(told)+conversation("claude"), "Prices are whole cents.", 1)
	wantCount(t, conversation("cline"), "Prices are whole cents.", 1)
}
