package transcript

import (
	"cmp"
	"hash/crc32"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

func opencodeStores(folder string, vars map[string]string) []*Store {
	databases := []string{filepath.Join(folder, "opencode.db")}
	if named := vars["OPENCODE_DB"]; filepath.IsAbs(named) {
		databases[0] = filepath.Clean(named)
	} else if named != "" {
		databases[0] = filepath.Join(folder, named)
	}
	new(Store).walk(folder, 0, func(path string, info fs.FileInfo) {
		if strings.HasPrefix(info.Name(), "opencode") && !slices.Contains(databases, path) {
			databases = append(databases, path)
		}
	}, ".db")
	var stores []*Store
	for _, path := range databases {
		stores = append(stores, &Store{Path: path, list: func(s *Store) { listOpencodeDatabase(s, folder) }})
	}
	return append(stores, &Store{Path: filepath.Join(folder, "storage"), Leftover: true, list: listOpencodeFiles})
}

// activeSessions is how many of the latest sessions have their latest parts looked at for changes. opencode
// updates parts in place, and touches the session only when a turn begins and ends.
const activeSessions = 8

// An opencodeSession is a session in either of opencode's stores.
type opencodeSession struct {
	id, parent, directory, title string
	folder                       string // opencode's own
	messages                     []opencodeMessage
	// load calls visit for each part of a message.
	load func(id string, visit func(message, part gjson.Result)) error
}

type opencodeMessage struct {
	id      string
	created int64
	version string // differs whenever one of its parts has changed
}

// read goes on after the messages that were read before, if none of them has changed since.
func (s *opencodeSession) read(r *reader) error {
	if r.Offset == 0 || r.Offset > int64(len(s.messages)) || s.checksum(r.Offset) != r.Check {
		r.restart()
	}
	r.ID, r.Parent, r.Project, r.Title = s.id, s.parent, s.directory, s.title
	if strings.HasPrefix(s.title, "New session - ") {
		r.Title = ""
	}
	for i, message := range s.messages[r.Offset:] {
		if err := r.ctx.Err(); err != nil {
			return err
		}
		if last := int64(len(s.messages) - 1); r.Offset+int64(i) == last { // It may still be growing.
			r.Offset, r.Check = last, s.checksum(last)
			r.settle()
		}
		r.Time = message.created
		if err := s.load(message.id, func(message, part gjson.Result) { s.part(r, message, part) }); err != nil {
			return err
		}
	}
	return nil
}

func (s *opencodeSession) checksum(count int64) (sum uint32) {
	for _, message := range s.messages[:count] {
		sum = crc32.Update(sum, crc32.IEEETable, []byte(message.id+message.version))
	}
	return sum
}

func (s *opencodeSession) part(r *reader, message, part gjson.Result) {
	switch kind := part.Get("type").Str; kind {
	case "text":
		switch text := part.Get("text").Str; {
		case part.Get("synthetic").Bool():
		case message.Get("role").Str == "user":
			if gjson.Valid(text) && strings.HasPrefix(text, `"`) { // `opencode run` adds these quotes.
				text = gjson.Parse(text).Str
			}
			r.say(Prompt, text)
		case message.Get("summary").Type == gjson.True:
			r.say(Summary, text)
		default:
			r.say(Answer, text)
		}
	case "reasoning":
		r.say(Reasoning, part.Get("text").Str)
	case "subtask":
		r.say(Prompt, part.Get("prompt").Str)
	case "tool":
		id, state := part.Get("callID").Str, part.Get("state")
		r.call(id, part.Get("tool").Str, state.Get("input"))
		status := state.Get("status").Str
		if status != "completed" && status != "error" {
			return
		}
		output, details := cmp.Or(state.Get("output").Str, state.Get("error").Str), state.Get("metadata")
		if path := details.Get("outputPath").Str; path != "" {
			output = savedOutput(filepath.Join(s.folder, "tool-output"), path, output)
		}
		r.result(id, output, status == "error" || details.Get("exit").Int() != 0)
	case "step-start", "step-finish", "patch", "snapshot", "compaction", "retry", "file", "agent":
	default:
		r.unknown(kind)
	}
}
