package history

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func grow(t *rapid.T, log *Log) {
	add := func(e Entry) {
		if err := log.Append(e); err != nil {
			t.Fatal(err)
		}
	}
	add(Say(Message{Role: User, Content: Text("Start.")}))
	for i := range rapid.IntRange(0, 12).Draw(t, "steps") {
		some := rapid.SampledFrom(log.Branch()).Draw(t, "entry")
		switch id := fmt.Sprint("call", i); rapid.IntRange(0, 3).Draw(t, "step") {
		case 0:
			add(Say(Message{Role: User, Content: Text(rapid.String().Draw(t, "prompt"))}))
		case 1:
			call := Block{Type: BlockCall, ID: id, Name: "read", Arguments: json.RawMessage("{}")}
			other := call
			other.ID += "b"
			add(Say(Message{Role: Assistant, Content: Content{call, other}}))
			add(Say(Message{Role: ToolResult, CallID: other.ID, Content: Text("second")}))
			add(Say(Message{Role: ToolResult, CallID: id, Content: Text("first")}))
		case 2:
			add(Entry{Type: TypeCompaction, Summary: "So far.", FirstKept: some.ID})
		case 3:
			if err := log.Jump(&some.ID); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestAnySessionCutAnywhereCanBeContinued(t *testing.T) {
	store := NewStore(t.TempDir(), "/w/shop", time.Now)
	rapid.Check(t, func(t *rapid.T) {
		log := store.New()
		grow(t, log)
		log.Close()
		if again, err := store.Open(log.ID); err != nil || !reflect.DeepEqual(again.Branch().Messages(), log.Branch().Messages()) {
			t.Fatalf("it reads back otherwise: %v", err)
		}

		data, _ := os.ReadFile(log.Path)
		data = data[:rapid.IntRange(len(Line(log.Header)), len(data)).Draw(t, "cut")]
		if err := os.WriteFile(log.Path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		torn, err := Open(log.Path, time.Now)
		if err != nil || torn.Append(Say(Message{Role: User, Content: Text("Go on.")})) != nil {
			t.Fatal(err)
		}
		torn.Close()
		torn, _ = Open(log.Path, time.Now)
		var open []string
		messages := torn.Branch().Messages()
		for _, m := range messages {
			if m.Role == ToolResult && len(open) > 0 && open[0] == m.CallID {
				open = open[1:]
			} else if m.Role == ToolResult || len(open) > 0 {
				t.Fatalf("calls and results do not pair up in %+v", messages)
			}
			for _, call := range m.Content.Of(BlockCall) {
				open = append(open, call.ID)
			}
		}
		if messages[len(messages)-1].Content.Text() != "Go on." || torn.Damaged > 1 {
			t.Fatalf("%d damaged lines; messages %+v", torn.Damaged, messages)
		}
	})
}

func TestWorkspacesThatShareAFolderKeepTheirOwnSessions(t *testing.T) {
	root := t.TempDir()
	for _, cwd := range []string{"/w/shop-api", "/w/shop/api"} {
		store := NewStore(root, cwd, time.Now)
		if err := store.New().Append(Entry{Type: TypeModel}); err != nil { // nothing said, nothing saved
			t.Fatal(err)
		}
		said := store.New()
		t.Cleanup(said.Close)
		if err := said.Append(Say(Message{Role: User, Content: Text(cwd)})); err != nil {
			t.Fatal(err)
		}
		if all := slices.Collect(store.All()); len(all) != 1 || all[0].Title != cwd {
			t.Errorf("%s has %+v", cwd, all)
		}
	}
}

func TestASessionThatPiWroteOpens(t *testing.T) {
	log, err := NewStore("../../fixtures/stores/pi/.pi/agent/sessions", "/home/dev/shop", time.Now).Open("")
	if err != nil {
		t.Fatal(err)
	}
	messages := log.Branch().Messages()
	last := messages[len(messages)-1].Content.Text()
	if log.Damaged > 0 || log.Branch().Title() != "Why does the checkout test fail?" || last != "Still here after compaction." {
		t.Errorf("%d damaged lines; messages %+v", log.Damaged, messages)
	}
}
