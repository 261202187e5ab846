package store

import (
	"slices"
	"strings"

	"smol/internal/pathname"
	"smol/internal/text"
	"smol/sessions/transcript"
)

const (
	// outputReach is how many messages after a call its output is looked for.
	outputReach = 100
	// MaxCommand is the most characters of a command that a Link has. Its message has them all.
	MaxCommand = 400
	// MinHash is the fewest digits by which a commit is found.
	MinHash = 7
)

// A refRow is a Link on its way into the table.
type refRow struct {
	Link
	position int // among its message's references
}

// A refCollector gathers the references of a run of one transcript's messages, and pairs calls with outputs.
type refCollector struct {
	rows    []refRow
	waiting []waitingCall
	calling bool // the message before was a call
}

// A waitingCall is a call that has had no output yet.
type waitingCall struct {
	id         uint32
	number     int
	start, end int // its references among the rows
}

func (c *refCollector) add(number int, m Message) {
	if m.Continued {
		return
	}
	start := len(c.rows)
	for position, ref := range m.Refs {
		link := Link{Number: number, Time: m.Time, Kind: ref.Kind, Value: ref.Value, Failed: m.Failed}
		switch ref.Kind {
		case transcript.Command:
			link.Value = text.Clip(ref.Value, MaxCommand)
		case transcript.FileMoved:
			link.Origin = strings.Clone(ref.Removed)
		}
		link.Value = strings.Clone(link.Value) // It would hold its whole chunk in memory.
		c.rows = append(c.rows, refRow{link, position})
	}
	isCall := m.Kind == transcript.Call || m.Kind == transcript.Edit
	c.waiting = slices.DeleteFunc(c.waiting, func(call waitingCall) bool {
		// Calls without ids are paired in order, and only with the outputs that directly follow them.
		overtaken := call.id == 0 && m.Kind != transcript.Output && (!isCall || !c.calling)
		return overtaken || number-call.number > outputReach
	})
	c.calling = isCall
	if isCall {
		c.waiting = append(c.waiting, waitingCall{m.Call, number, start, len(c.rows)})
	} else if m.Kind == transcript.Output {
		c.answer(number, m)
	}
}

func (c *refCollector) answer(number int, output Message) {
	i := slices.IndexFunc(c.waiting, func(call waitingCall) bool { return call.id == output.Call })
	if i < 0 {
		return
	}
	for at := c.waiting[i].start; at < c.waiting[i].end; at++ {
		c.rows[at].Output = number
		c.rows[at].Failed = c.rows[at].Failed || output.Failed
	}
	c.waiting = slices.Delete(c.waiting, i, i+1)
}

func (w *Writer) saveRef(owner int64, r refRow) {
	var name any // what it is looked up by, if anything
	switch r.Kind {
	case transcript.FileWritten, transcript.FileMoved, transcript.FileDeleted:
		name = fileName(r.Value)
	case transcript.Commit:
		name = hashName(r.Value)
	}
	w.execAtCommit(`INSERT OR REPLACE INTO refs (message, position, kind, name, value, origin, time, output, failed)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		chunkKey(owner, r.Number), r.position, int(r.Kind), name, r.Value, r.Origin, r.Time, r.Output, r.Failed)
}

// foldPath spells a path of any system in one way.
func foldPath(path string) string { return strings.ToLower(pathname.Slashed(path)) }

func fileName(path string) string {
	path = foldPath(path)
	return path[strings.LastIndexByte(path, '/')+1:]
}

// hashName begins with a slash, which no file's name has.
func hashName(hash string) string { return "/" + strings.ToLower(hash[:min(len(hash), MinHash)]) }
