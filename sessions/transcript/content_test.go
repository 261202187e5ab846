package transcript

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"
)

func TestDescribeCall(t *testing.T) {
	got := describeCall("Edit", gjson.Parse(`{"file_path":"a.go","edits":[{"new":"x\ny"}],"paths":["b","c"],"all":true}`))
	if want := "Edit a.go\nnew: x\ny\npaths: b c\nall: true"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSavedOutputStaysInItsFolder(t *testing.T) {
	h := newHome(t)
	h.write("secret", "private")
	h.write("results/own", "whole")
	_ = os.Symlink(h.path("secret"), filepath.Join(h.path("results"), "link")) // Windows may not allow it.
	for _, path := range []string{h.path("secret"), "../secret", "link", "..", ""} {
		if got := savedOutput(h.path("results"), path, "preview"); got != "preview" {
			t.Errorf("%q gives %q", path, got)
		}
	}
	if got := savedOutput(h.path("results"), "/elsewhere/own", "preview"); got != "whole" {
		t.Errorf("its own file gives %q", got)
	}
}

func TestHeadline(t *testing.T) {
	for want, prompts := range map[string][]string{
		"why does checkout round down?": {"hi", "181", "/review", "why does checkout round down?", "and the tax rate?"},
		"Round prices half up":          {"Implement the following plan:\n\n# Round prices half up\n\n## Context"},
		"Plan\nRound prices":            {"# Plan\nRound prices"},
		"hi":                            {"hi", "yes", "can you do it"},
		"修复结账时的舍入错误":                    {"你好", "修复结账时的舍入错误"},
	} {
		got := ""
		for _, prompt := range prompts {
			got = Headline(got, prompt)
		}
		if got != want {
			t.Errorf("%q gives %q", prompts, got)
		}
	}
}
