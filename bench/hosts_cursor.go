package main

import (
	"database/sql"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"smol/internal/config"
	"smol/internal/host"
	"smol/internal/sqlite"
)

// cursorSuite times searches of a large and a small database of Cursor's, to which a turn is added before each.
func cursorSuite(flags *flag.FlagSet) func(*bench) error {
	size := flags.Int("size", 2000, "megabytes of the large database, which has a chat for each; the small one has a hundredth")
	rounds := flags.Int("rounds", 40, "how many searches to time in each")
	return func(b *bench) error {
		var homes []*cursorHome
		for _, chats := range []int{max(1, *size/100), *size} {
			home, err := newCursorHome(b, chats)
			if err != nil {
				return err
			}
			defer home.close()
			homes = append(homes, home)
		}
		for range *rounds {
			for _, home := range homes {
				if err := home.searchAfterChanges(); err != nil {
					return err
				}
			}
		}
		small, large := homes[0], homes[1]
		table("Cursor's database", "small", "large")
		row("MB on disk", folderMB(small.folder), folderMB(large.folder))
		row("first index", small.index.wall, large.index.wall)
		row("first index, CPU time", small.index.cpu, large.index.cpu)
		row("first index, peak MB", small.index.peakMB, large.index.peakMB)
		row("a search after a new turn, through the server", small.served.median(), large.served.median())
		row("the same as a command", small.commanded.median(), large.commanded.median())
		row("the same, CPU time", small.cpu.median(), large.cpu.median())
		row("the server's peak MB", small.server.peakMB(), large.server.peakMB())
		return nil
	}
}

// A cursorHome has Cursor's database, which stays open as it does while the editor runs.
type cursorHome struct {
	searchedHome
	folder string
	db     *sql.DB
	text   *chronicler
	index  cost

	chat    string      // the one in use
	bubbles []arguments // its list of messages
}

func newCursorHome(b *bench, chats int) (h *cursorHome, err error) {
	h = &cursorHome{text: newChronicler()}
	if h.smol, err = b.program("smol"); err != nil {
		return nil, err
	}
	if h.dir, err = b.folder(); err != nil {
		return nil, err
	}
	h.folder = filepath.Join(host.CursorFolder.Path(config.Env{Home: h.dir}), "globalStorage")
	path := filepath.Join(h.folder, "state.vscdb")
	if err := createFile(path, ""); err != nil {
		return nil, err
	}
	if h.db, err = sql.Open("sqlite", sqlite.URI(path, "_pragma=synchronous(off)")); err != nil {
		return nil, err
	}
	if _, err := h.db.Exec(`CREATE TABLE cursorDiskKV (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB)`); err != nil {
		return nil, err
	}
	for range chats {
		h.chat, h.bubbles = h.text.uuid(), nil
		if err := h.addTurns(25, ""); err != nil {
			return nil, err
		}
	}
	if _, err := h.db.Exec(`PRAGMA journal_mode = WAL`); err != nil {
		return nil, err
	}
	if h.index, err = timeCommand(command(h.dir, h.dir, h.smol, "sessions", "index")); err != nil {
		return nil, err
	}
	h.server, err = spawn(command(h.dir, h.dir, h.smol, "serve"))
	return h, err
}

func (h *cursorHome) close() {
	h.server.close()
	_ = h.db.Close() // Its folder is about to go.
}

// addTurns adds turns of 40 KB to the chat in use, each with word in its answer. As in real
// databases, most of that is context and checkpoints, and about a tenth is what was said and done.
func (h *cursorHome) addTurns(count int, word string) error {
	tx, err := h.db.Begin()
	if err != nil {
		return err
	}
	put := func(key string, value arguments) {
		data, _ := json.Marshal(value) // It holds only strings and numbers.
		_, failure := tx.Exec(`INSERT INTO cursorDiskKV VALUES (?, ?)`, key, string(data))
		err = errors.Join(err, failure)
	}
	for range count {
		h.text.clock = h.text.clock.Add(time.Minute)
		for _, bubble := range []arguments{
			{"type": 1, "text": h.text.prose(30)},
			{"type": 2, "thinking": arguments{"text": h.text.prose(80)}},
			{"type": 2, "toolFormerData": arguments{
				"name": "run_terminal_cmd", "rawArgs": `{"command":"go test ./..."}`, "result": `{"output":` + string(quoted(h.text.log(40))) + `}`,
			}},
			{"type": 2, "text": h.text.prose(100) + " " + word},
		} {
			id := h.text.uuid()
			bubble["createdAt"], bubble["context"] = h.text.clock, strings.Repeat("context ", 500)
			put("bubbleId:"+h.chat+":"+id, bubble)
			h.bubbles = append(h.bubbles, arguments{"bubbleId": id})
		}
		put("checkpointId:"+h.chat+":"+h.text.uuid(), arguments{"files": strings.Repeat("checkpoint ", 1700)})
	}
	put("composerData:"+h.chat, arguments{
		"lastUpdatedAt": h.text.clock.UnixMilli(), "fullConversationHeadersOnly": h.bubbles, "context": strings.Repeat("context ", 2500),
		"workspaceIdentifier": arguments{"uri": arguments{"fsPath": "/home/dev/shop"}},
	})
	return errors.Join(err, tx.Commit())
}

// searchAfterChanges looks for a word of a turn that was just added, once through the server and once as a command.
func (h *cursorHome) searchAfterChanges() error {
	served := func(word string) (string, error) {
		began := time.Now()
		reply, err := h.server.call("session_search", arguments{"query": word})
		h.served = append(h.served, time.Since(began))
		return reply, err
	}
	commanded := func(word string) (string, error) {
		took, err := timeCommand(command(h.dir, h.dir, h.smol, "sessions", "search", word))
		h.commanded, h.cpu = append(h.commanded, took.wall), append(h.cpu, took.cpu)
		return took.output, err
	}
	for _, search := range []func(string) (string, error){served, commanded} {
		word := fmt.Sprintf("zq%x", h.text.Uint32())
		if err := h.addTurns(1, word); err != nil {
			return err
		}
		reply, err := search(word)
		if err != nil {
			return err
		}
		if !strings.Contains(reply, h.chat[:8]) {
			return fmt.Errorf("the new turn was not found: %s", reply)
		}
	}
	return nil
}
