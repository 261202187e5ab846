package sessions

import (
	"cmp"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"maps"
	"slices"
	"strings"
	"time"

	"smol/sessions/transcript"
)

// A thread is what the archive knows of one transcript. A session has one, and another for each subagent.
type thread struct {
	number        int64
	source, store string // digests: a path names a project and a session, and must not outlast forgetting them
	stamp         string
	state         state
	hiddenAt      int64
	modified      int64
	leftover      bool

	host, id, parent, project, title string
	asking                           string // marks of the searches that await their reply
	tally
	version int64 // the clock when it was last written
}

// A tally sums up a thread's messages so far.
type tally struct {
	Opening          string // the first prompt
	Lineage          uint32 // a checksum of the first exchange, which a fork shares
	Started, Updated int64
	Pieces           int
	Compacted        int // the number of the last summary
}

type state int

const (
	live    state = iota
	kept          // its transcript is gone, but not because the user deleted it
	hidden        // the user deleted its transcript
	ignored       // forgotten or excluded: only the stamp is kept, so as not to read it again
)

// columns lists the fields in the order of the table.
func (t *thread) columns() []any {
	return []any{
		&t.number, &t.source, &t.store, &t.stamp, &t.state, &t.hiddenAt, &t.modified, &t.leftover,
		&t.host, &t.id, &t.parent, &t.project, &t.title,
		&t.asking, &t.Opening, &t.Lineage, &t.Started, &t.Updated, &t.Pieces, &t.Compacted, &t.version,
	}
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:12])
}

// A Session is one conversation, with its subagents.
type Session struct {
	ID      string    `json:"id"`
	Host    string    `json:"host"`
	Project string    `json:"project"`
	Title   string    `json:"title"`
	Time    time.Time `json:"time"` // of its last message
	// Archived is set if only the archive still has it, so that its host cannot resume it.
	Archived bool `json:"archived,omitempty"`
}

type session struct {
	Session
	threads []*thread // the main one first
	started int64
	pieces  int
	hidden  bool
}

// A catalog is the list of threads at one moment. It never changes.
type catalog struct {
	version, removed int64
	unscrubbed       bool
	bySource         map[string]*thread
	byNumber         map[int64]*thread
	sessions         []*session // the latest first
	owner            map[int64]*session
	deleted          map[int64]bool // hidden threads that did not merely move
	moved            []*thread      // gone, but wholly present under another name
	last             int64          // the highest thread number
	pieces           int
}

// update returns the catalog as tx sees it, reading only the threads that are newer than c.
func (c *catalog) update(tx *sql.Tx) (*catalog, error) {
	next := &catalog{bySource: map[string]*thread{}}
	if err := tx.QueryRow(`SELECT * FROM clock`).Scan(&next.version, &next.removed, &next.unscrubbed); err != nil {
		return nil, err
	}
	var since int64
	if c != nil && c.version == next.version {
		return c, nil
	} else if c != nil && c.removed == next.removed {
		next.bySource, since = maps.Clone(c.bySource), c.version
	}
	var row thread
	err := transcript.EachRow(tx, `SELECT * FROM threads WHERE version > ?`, []any{since}, row.columns(), func() {
		next.bySource[row.source] = new(row)
	})
	next.group()
	return next, err
}

type sessionKey struct{ host, id string }

// group joins threads into sessions.
func (c *catalog) group() {
	c.byNumber, c.owner, c.deleted = map[int64]*thread{}, map[int64]*session{}, map[int64]bool{}
	threads := slices.SortedFunc(maps.Values(c.bySource), func(a, b *thread) int { return cmp.Compare(a.number, b.number) })
	best := map[sessionKey]*thread{}
	for _, t := range threads {
		c.byNumber[t.number], c.last = t, t.number
		if key := (sessionKey{t.host, t.id}); t.Pieces > 0 && (best[key] == nil || t.betterCopy(best[key])) {
			best[key] = t
		}
	}
	byRoot := map[*thread]*session{}
	for _, t := range threads {
		if t.Pieces == 0 {
			continue
		}
		twin := best[sessionKey{t.host, t.id}]
		c.deleted[t.number] = twin.state == hidden
		if t.state != live && twin.state == live && twin.Pieces >= t.Pieces && twin.Lineage == t.Lineage && twin.parent == t.parent {
			c.moved = append(c.moved, t)
		}
		root := twin
		const maxDepth = 16 // also ends a cycle
		for depth := 0; depth < maxDepth && best[sessionKey{t.host, root.parent}] != nil; depth++ {
			root = best[sessionKey{t.host, root.parent}]
		}
		s := byRoot[root]
		if s == nil {
			s = newSession(root)
			byRoot[root], c.sessions = s, append(c.sessions, s)
		}
		c.owner[t.number] = s
		c.pieces += t.Pieces
		if t != root && !c.deleted[t.number] && t.leftover == twin.leftover {
			s.threads = append(s.threads, t)
			s.pieces += t.Pieces
		}
	}
	slices.SortFunc(c.sessions, func(a, b *session) int { return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(a.ID, b.ID)) })
}

// betterCopy reports whether t rather than other should stand for the transcript that both are copies of.
func (t *thread) betterCopy(other *thread) bool {
	switch {
	case t.leftover != other.leftover:
		return other.leftover
	case t.state != other.state:
		return t.state < other.state
	}
	return t.Pieces > other.Pieces
}

func newSession(main *thread) *session {
	return &session{
		Session: Session{
			ID: main.id, Host: main.host, Project: main.project, Title: cmp.Or(main.title, main.Opening),
			Time: time.UnixMilli(main.Updated), Archived: main.state == kept,
		},
		threads: []*thread{main}, started: main.Started, pieces: main.Pieces, hidden: main.state == hidden,
	}
}
