package main

import (
	"strings"
	"testing"

	"smol/internal/mcpclient"
)

func TestTheLogNamesTheHostThatWroteAChange(t *testing.T) {
	home, dir := t.TempDir(), t.TempDir()
	client := mcpclient.Stdio(dir, smolCommand(t, home, dir).Env, "smol", "serve")
	defer client.Close()
	if _, err := mcpclient.Initialize(t.Context(), t.Context(), client, "codex-mcp-client"); err != nil {
		t.Fatal(err)
	}
	if reply, failed, err := mcpclient.CallText(t.Context(), client, "memory", map[string]string{"content": "One"}); failed || err != nil {
		t.Fatal(reply, err)
	}
	if out, _ := smolCommand(t, home, dir, "log").Output(); !strings.Contains(string(out), "memory add  by Codex\n") {
		t.Errorf("the log is:\n%s", out)
	}
}
