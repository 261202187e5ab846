package main

import (
	"testing"

	"smol/internal/config"
	"smol/sessions"
)

func TestResumeLinesSuitTheShell(t *testing.T) {
	s := sessions.Session{ID: "aaaa", Host: "claude", Project: `C:\Ann’s $hop's`}
	for shell, want := range map[string]string{
		"":              `cd -LiteralPath 'C:\Ann’’s $hop''s'; if ($?) { claude --resume aaaa }`,
		"/usr/bin/bash": `cd 'C:\Ann’s $hop'\''s' && claude --resume aaaa`,
	} {
		if got := userShell(config.Env{Vars: map[string]string{"SHELL": shell}}, "windows").resume(s); got != want {
			t.Errorf("SHELL=%s gives %s", shell, got)
		}
	}
}
