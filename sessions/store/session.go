package store

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// SessionInfo is what people and models are told of a session.
type SessionInfo struct {
	ID      string    `json:"id"`
	Host    string    `json:"host"`
	Project string    `json:"project"`
	Title   string    `json:"title"`
	Time    time.Time `json:"time"` // of its last message
	// Archived is set if only the archive still has it, so that its host cannot resume it.
	Archived bool `json:"archived,omitempty"`
	// GoneFolder is the folder that it ran in, if that is gone. Project is then where its project is today, if anywhere.
	GoneFolder string `json:"gone_folder,omitempty"`
}

// A Session is one conversation, with its subagents.
type Session struct {
	SessionInfo
	// Transcripts has the main one first, then any copies of it that differ, and the subagents'.
	Transcripts []*Transcript
	Started     int64 // in Unix milliseconds
	Messages    int   // in all its transcripts
	Hidden      bool  // the user deleted it from its host
	HiddenAt    int64 // when that was noticed
}

// A transcriptKey is what the copies of one transcript share. A subagent's id is unique only within its session.
type transcriptKey struct{ host, id, parent string }

// A hostID is how a subagent names its parent.
type hostID struct{ host, id string }

// A group is the copies of one transcript.
type group struct {
	copies  copies
	session *Session // if it is the root of one
}

// groupSessions fills the catalog from BySource.
func (c *Catalog) groupSessions(chunks *chunkCache) {
	count := len(c.BySource)
	c.Transcripts = make(map[int64]*Transcript, count)
	c.SessionOf = make(map[int64]*Session, count)
	groups := make([]*group, 0, count)
	byKey := make(map[transcriptKey]*group, count)
	byID := make(map[hostID]*group, count)
	byNumber := func(a, b *Transcript) int { return cmp.Compare(a.Number, b.Number) }
	for _, t := range slices.SortedFunc(maps.Values(c.BySource), byNumber) {
		c.Transcripts[t.Number] = t
		c.LastNumber = t.Number
		if t.Messages == 0 {
			continue
		}
		key := transcriptKey{t.Host, t.ID, t.Parent}
		g := byKey[key]
		if g == nil {
			g = &group{}
			byKey[key] = g
			groups = append(groups, g)
		}
		g.copies = append(g.copies, t)
		byID[hostID{t.Host, t.ID}] = g
	}
	for _, g := range groups {
		root := g.root(byID)
		if root.session == nil {
			root.session = &Session{}
			c.Sessions = append(c.Sessions, root.session)
		}
		c.join(root.session, g.copies, g == root, chunks)
	}
	slices.SortFunc(c.Sessions, func(a, b *Session) int { return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(a.ID, b.ID)) })
}

// root follows a subagent's parents up to its session. Transcripts whose parents form a cycle stand alone.
func (g *group) root(byID map[hostID]*group) *group {
	const maxDepth = 16
	root := g
	for range maxDepth {
		t := root.copies[0]
		parent := byID[hostID{t.Host, t.Parent}]
		if parent == nil {
			return root
		}
		root = parent
	}
	return g
}

// join adds the copies of one transcript to a session: its own if main is set, and else a subagent's.
func (c *Catalog) join(s *Session, all copies, main bool, chunks *chunkCache) {
	all.sort()
	distinct, moved := all.dedupe(chunks)
	c.Moved = append(c.Moved, moved...)
	for _, t := range all {
		c.SessionOf[t.Number] = s
		c.Messages += t.Messages
	}
	if main {
		s.setMain(distinct, all[0])
	} else {
		s.Transcripts = append(s.Transcripts, distinct...)
	}
	for _, t := range distinct {
		s.Messages += t.Messages
	}
}

// setMain describes the session by the distinct copies of its own transcript, and by the copy that tells its state.
func (s *Session) setMain(distinct copies, latest *Transcript) {
	first := distinct[0]
	s.SessionInfo = SessionInfo{
		ID: first.ID, Host: first.Host, Project: first.Project, Title: cmp.Or(first.Title, first.FirstPrompt),
		Time: time.UnixMilli(first.Updated), Archived: latest.State == Kept || latest.State == Hidden,
	}
	s.Hidden, s.HiddenAt = latest.State == Hidden, latest.HiddenAt
	s.Transcripts = slices.Concat(distinct[:1], s.Transcripts, distinct[1:])
	s.Started = first.Started
	for _, t := range distinct {
		s.Started = min(s.Started, t.Started)
	}
}
