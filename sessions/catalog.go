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
	deleted          map[int64]int64 // since when, for every copy of a transcript that the user deleted
	moved            []*thread       // gone, but wholly present under another name
	last             int64           // the highest thread number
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
	} else if c != nil && c.removed == next.removed && c.version < next.version {
		next.bySource, since = maps.Clone(c.bySource), c.version
	}
	var row thread
	err := transcript.EachRow(tx, `SELECT * FROM threads WHERE version > ?`, []any{since}, row.columns(), func() {
		next.bySource[row.source] = new(row)
	})
	next.group(&shelf{tx: tx})
	return next, err
}

// A threadKey is what the copies of one transcript share. A subagent's id is unique only within its session.
type threadKey struct{ host, id, parent string }

// group joins threads into sessions.
func (c *catalog) group(pieces *shelf) {
	c.byNumber, c.owner, c.deleted = map[int64]*thread{}, map[int64]*session{}, map[int64]int64{}
	var keys []threadKey
	byKey, byID := map[threadKey]copies{}, map[threadKey]threadKey{}
	for _, t := range slices.SortedFunc(maps.Values(c.bySource), func(a, b *thread) int { return cmp.Compare(a.number, b.number) }) {
		if c.byNumber[t.number], c.last = t, t.number; t.Pieces == 0 {
			continue
		}
		key := threadKey{t.host, t.id, t.parent}
		if byKey[key] == nil {
			keys = append(keys, key)
		}
		byKey[key], byID[threadKey{host: t.host, id: t.id}] = append(byKey[key], t), key
	}
	byRoot := map[threadKey]*session{}
	for _, key := range keys {
		root := rootOf(key, byID)
		if byRoot[root] == nil {
			byRoot[root] = &session{}
			c.sessions = append(c.sessions, byRoot[root])
		}
		c.join(byRoot[root], byKey[key], key == root, pieces)
	}
	slices.SortFunc(c.sessions, func(a, b *session) int { return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(a.ID, b.ID)) })
}

// rootOf follows a subagent's parents up to its session. Threads whose parents form a cycle stand alone.
func rootOf(key threadKey, byID map[threadKey]threadKey) threadKey {
	const maxDepth = 16
	for root, depth := key, 0; depth < maxDepth; depth++ {
		parent, known := byID[threadKey{host: root.host, id: root.parent}]
		if !known {
			return root
		}
		root = parent
	}
	return key
}

// join adds the copies of one transcript to a session: its own if main is set, and else a subagent's.
func (c *catalog) join(s *session, all copies, main bool, pieces *shelf) {
	all.sort()
	distinct, moved := all.sift(pieces)
	c.moved = append(c.moved, moved...)
	state := all[0].state
	for _, t := range all {
		if c.owner[t.number] = s; state == hidden {
			c.deleted[t.number] = all[0].hiddenAt
		}
		c.pieces += t.Pieces
	}
	switch first := distinct[0]; {
	case main:
		s.threads, s.hidden = slices.Insert(s.threads, 0, first), state == hidden
		s.Session = Session{
			ID: first.id, Host: first.host, Project: first.project, Title: cmp.Or(first.title, first.Opening),
			Time: time.UnixMilli(first.Updated), Archived: state == kept,
		}
		s.threads, s.started = append(s.threads, distinct[1:]...), first.Started
	case state == hidden:
		return
	default:
		s.threads = append(s.threads, distinct...)
	}
	for _, t := range distinct {
		if s.pieces += t.Pieces; main {
			s.started = min(s.started, t.Started)
		}
	}
}
