package sessions

import (
	"testing"

	"smol/internal/config"
)

func TestResumeLinesSuitTheShell(t *testing.T) {
	s := Session{ID: "aaaa", Host: "claude", Project: `C:\Ann’s $hop's`}
	for shell, want := range map[string]string{
		"":              `cd -LiteralPath 'C:\Ann’’s $hop''s'; if ($?) { claude --resume aaaa }`,
		"/usr/bin/bash": `cd 'C:\Ann’s $hop'\''s' && claude --resume aaaa`,
	} {
		if got := UserShell(config.Env{Vars: map[string]string{"SHELL": shell}}, "windows").Resume(s); got != want {
			t.Errorf("SHELL=%s gives %s", shell, got)
		}
	}
}
