package codemap

import (
	"context"
	"fmt"
	"strings"
	"testing"
)

func (w testProject) show(target string) (lines []string) {
	w.t.Helper()
	shown, err := w.open().Show(context.Background(), target, "", nil)
	w.must(err)
	for _, source := range shown.Sources {
		for _, line := range source.Lines {
			lines = append(lines, fmt.Sprint(line.Number, " ", line.Text))
		}
	}
	return lines
}

func TestShowTakesEveryFormOfTarget(t *testing.T) {
	w := newTestProject(t, "my cart/a.py", "import os\r\n\r\nclass Cart:\r\n    # Adds up.\r\n    @cached\r\n    def total(self):\r\n"+
		"        return 1\r\n\r\n    # Last.\r\n", "tests/b.py", "def total(): pass\n")
	want := []string{"4     # Adds up.", "5     @cached", "6     def total(self):", "7         return 1"}
	for _, target := range []string{
		"total", " Cart.total() ", "Cart#total", "a.Cart:total", "`Cart::total`", "TOTAL", "my cart/a.py:total",
		"my cart/a.py:6", "./my cart/a.py:7", "my cart/a.py:6-7", `my cart\a.py:7:9`, w.path("my cart/a.py") + ":5",
	} {
		equal(t, target, w.show(target), want)
	}
}

func TestShowRedactsAndKeepsTheLineNumbers(t *testing.T) {
	key := strings.Repeat("MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj\n", 3)
	w := newTestProject(t, "a.go", "package a\nfunc Key() string {\n\tpassword := \"Winter2026!\"\n"+
		"\treturn `-----BEGIN PRIVATE KEY-----\n"+key+"-----END PRIVATE KEY-----`\n\t// \x1b[2J\n}\n")
	lines := w.show("Key")
	if all := strings.Join(lines, "\n"); strings.Contains(all, "Winter") || strings.Contains(all, "MIIE") || strings.Contains(all, "\x1b") {
		t.Error(all)
	}
	equal(t, "the last line", lines[len(lines)-1], "10 }")
}

func TestANotebookIsReadWhateverItsOutputsWeigh(t *testing.T) {
	plot := strings.Repeat("iVBORw0KGgo", 1<<20)
	cells := []string{
		`{"cells": [`,
		` {"cell_type": "markdown", "source": ["Counts walruses.\n", "def prose(): pass"]},`,
		` {"cell_type": "code", "outputs": [{"data": {"image/png": "` + plot + `", "text/plain": ["narwhal"]}}], "source": [`,
		`  "%matplotlib inline\n",`,
		`  "def draw(herd):\n",`,
		`  "    return \"plot\""`,
		` ]}], "nbformat": 4}`,
	}
	w := newTestProject(t, "a.ipynb", strings.Join(cells, "\n"),
		"one line.ipynb", `{"cells":[{"cell_type":"code","source":"x = 1\ndef flat(): pass"}]}`)
	equal(t, "by its prose", w.find("walruses"), []string{"a.ipynb"})
	equal(t, "by its output", w.find("narwhal"), []string(nil))
	lines := w.show("draw")
	equal(t, "a function", lines[len(lines)-2:], []string{"5 def draw(herd):", `6     return "plot"`})
	equal(t, "saved on one line", w.show("flat"), []string{"2 def flat(): pass"})
	if _, err := w.open().Show(t.Context(), "prose", "", nil); err == nil {
		t.Error("prose declares a function")
	}
}
