package sessions

import (
	"strings"
	"testing"
)

const (
	shapeless = "mauve-otter-41-lantern"
	another   = "teal.heron.77.anvil"
)

func TestAKeyThatIsNoLongerKnownStaysHidden(t *testing.T) {
	records := user(shapeless) +
		user("internationalization") +
		user("try "+another+" "+shapeless+" on the quokka box") +
		call("Write", object{"file_path": "/w/shop/lab.txt", "content": "first\n" + another + "\nlast"})
	for name, readAgain := range map[string]func(*home){
		"by a newer reader": func(h *home) { h.change(archiveFile, `UPDATE transcripts SET reader_version = -1`) },
		"under newer rules": func(h *home) { h.change(archiveFile, `UPDATE transcripts SET secrets_version = 1`) },
		"after an edit":     func(h *home) { h.write(claude("s"), strings.Replace(records, "box", "box, please", 1)) },
		"after a move":      func(h *home) { h.move(claude("s"), ".claude/projects/-w-other/s.jsonl") },
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.write(".smol/.env", "LAB_API_KEY="+shapeless+"\nOLD_API_KEY="+another)
			h.write(claude("s"), records)
			h.finds("quokka", "s")
			h.remove(".smol/.env")
			readAgain(h)
			h.restart()
			report, err := h.Index(t.Context(), nil)
			if err != nil || report.Read != 1 {
				t.Fatalf("read %d transcripts: %v", report.Read, err)
			}
			if h.holds(shapeless) || h.holds(another) || !strings.Contains(h.story("s"), "internationalization") {
				t.Errorf("the session tells:\n%s", h.story("s"))
			}
		})
	}
}

func TestAProjectsKeysAreHiddenWhereverSmolRuns(t *testing.T) {
	h := newHome(t)
	h.write("lab/.env", "LAB_API_KEY="+shapeless)
	h.write(claude("s"), line(object{
		"type": "user", "cwd": h.path("lab"), "timestamp": epoch,
		"message": object{"role": "user", "content": "try " + shapeless + " on the quokka box"},
	}))
	h.finds("quokka", "s")
	if h.holds(shapeless) {
		t.Errorf("the session tells:\n%s", h.story("s"))
	}
}
