package sessions

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"smol/sessions/ingest"
	"smol/sessions/store"
	"smol/sessions/transcript"
)

// A Query says what to look for and where. Without Text it lists sessions, the latest first.
type Query struct {
	Text    string
	Session string // look only in this one, and return its best messages
	Limit   int
	Sort    string   // one of Sorts
	Roles   []string // some of Roles; none means all
	Host    string
	// Since and Until bound the time of a hit. A zero time is no bound.
	Since, Until time.Time

	// Root and GitDir name the asker's project, which wins a close call.
	Root, GitDir string
	OnlyProject  bool
	// Asker is the session that is searching, and Call its call, if its host says. Anonymous is set
	// when no session is: a person is asking.
	Asker, Call string
	Anonymous   bool
}

// The values that a Query's Sort and Roles may have.
var (
	Sorts = []string{"relevance", "newest", "oldest"}
	Roles = []string{"user", "assistant", "tool"}
)

var roleKinds = map[string][]transcript.Kind{
	"user":      {transcript.Prompt},
	"assistant": {transcript.Answer, transcript.Reasoning, transcript.Summary, transcript.Call, transcript.Edit},
	"tool":      {transcript.Call, transcript.Edit, transcript.Output},
}

// A Hit is a session, with the message in it that matches best.
type Hit struct {
	Session
	MessageID int             `json:"message_id"`
	Kind      transcript.Kind `json:"kind"`
	Subagent  bool            `json:"subagent,omitempty"`
	Snippet   string          `json:"snippet"`
	Matches   [][2]int        `json:"-"`                  // the bytes of Snippet that match
	Missing   []string        `json:"missing,omitempty"`  // words of the query that the session lacks
	Followed  []Message       `json:"followed,omitempty"` // if the best hit is a failure, what was done about it
}

// A Result is the answer to a Query.
type Result struct {
	Hits  []Hit
	Loose bool // no hit has the query's phrases or punctuation
	Gaps  Gaps
}

// Search takes in what has changed, and answers a query.
func (a *Archive) Search(ctx context.Context, q Query) (result Result, err error) {
	result.Hits = []Hit{}
	result.Gaps, err = a.readFresh(ctx, func(v *view) error {
		s, err := newSearch(v, q, a.env.Now())
		if err != nil {
			return err
		}
		if strings.TrimSpace(q.Text) == "" {
			result.Hits = s.list()
			return nil
		}
		if len(s.terms) == 0 {
			return nil
		}
		found, err := s.run(ctx)
		if err == nil && len(found) < s.Limit && s.skimmed != 0 { // The filters left too few with a rare word.
			s.exhaustive = true
			found, err = s.run(ctx)
		}
		if err == nil && len(found) == 0 && s.relax() {
			result.Loose = true
			found, err = s.run(ctx)
		}
		for _, f := range found {
			result.Hits = append(result.Hits, s.hit(f))
		}
		if err == nil && len(found) > 0 {
			result.Hits[0].Followed, err = s.sequel(found[0], result.Hits[0].Snippet)
		}
		return err
	})
	return result, err
}

// A search is one query at work.
type search struct {
	*view
	*expression
	Query
	within *store.Session
	asker  *store.Transcript
	kinds  [store.Kinds]bool
	here   ingest.Folders
	period period
	inside map[string]bool // which projects lie in here

	recipe recipe
	// weights and sessionWeights rate the terms by how few pieces, and how few sessions, hold them.
	weights, sessionWeights termWeights
	skimmed                 mask // common words, which were looked up only beside rarer ones
	exhaustive              bool // none may be
	reads                   int
}

func newSearch(v *view, q Query, now time.Time) (*search, error) {
	s := &search{view: v, expression: parse(q.Text), Query: q, inside: map[string]bool{}, period: namedPeriod(q.Text, now)}
	s.recipe = sentenceRecipe.blend(pastedRecipe, s.pasted)
	s.Limit = max(s.Limit, 1)
	if q.Sort != "" && !slices.Contains(Sorts, q.Sort) {
		return nil, fmt.Errorf("sort must be one of %s, not %q", strings.Join(Sorts, ", "), q.Sort)
	}
	for kind := range s.kinds {
		s.kinds[kind] = len(q.Roles) == 0
	}
	for _, role := range q.Roles {
		if roleKinds[role] == nil {
			return nil, fmt.Errorf("a role must be one of %s, not %q", strings.Join(Roles, ", "), role)
		}
		for _, kind := range roleKinds[role] {
			s.kinds[kind] = true
		}
	}
	if q.Host != "" {
		host, err := transcript.FindHost(q.Host)
		if err != nil {
			return nil, err
		}
		s.Host = host.Name
	}
	if q.Root != "" {
		s.here = ingest.Worktrees(q.Root, q.GitDir)
	}
	var err error
	if q.Session != "" {
		s.within, _, err = v.find(q.Session)
	} else if !q.Anonymous {
		s.asker = s.findAsker()
	}
	return s, err
}

// findAsker returns the thread that the host names, or else the one that awaits this very search.
func (s *search) findAsker() (asker *store.Transcript) {
	asked := transcript.Fingerprint(s.Text)
	for _, session := range s.Sessions {
		for _, t := range session.Transcripts {
			marks := strings.Fields(t.Asking)
			if t.ID == s.Asker || slices.Contains(marks, s.Call) {
				return t
			}
			if s.Asker == "" && slices.Contains(marks, asked) && (asker == nil || t.Updated > asker.Updated) {
				asker = t
			}
		}
	}
	return asker
}

func (s *search) isHere(session *store.Session) bool {
	inside, known := s.inside[session.Project]
	if !known {
		inside = s.here.Hold(session.Project)
		s.inside[session.Project] = inside
	}
	return inside
}

func (s *search) passes(session *store.Session) bool {
	return s.shows(session) && (s.within == nil || s.within == session) && (s.Host == "" || s.Host == session.Host) &&
		(!s.OnlyProject || s.isHere(session)) && s.overlaps(session.Started, session.Time.UnixMilli())
}

func (s *search) overlaps(from, to int64) bool {
	return (s.Since.IsZero() || to >= s.Since.UnixMilli()) && (s.Until.IsZero() || from < s.Until.UnixMilli())
}

// visible returns the number below which a thread's pieces may be hits. The asking session already
// knows what it said, and what it told its subagents, since its last compaction.
func (s *search) visible(session *store.Session, t *store.Transcript) int {
	switch {
	case session == nil || !s.passes(session) || !slices.Contains(session.Transcripts, t):
		return 0
	case s.asker == nil || s.SessionOf[s.asker.Number] != session:
	case t.ID == s.asker.ID || t.ID == session.ID || session.Transcripts[0].LastSummary == 0:
		return t.LastSummary
	}
	return store.TitleNumber + 1
}

func (s *search) list() []Hit {
	hits, all := []Hit{}, slices.Clone(s.Sessions)
	if s.Sort == "oldest" {
		slices.Reverse(all)
	}
	for _, session := range all {
		if main := session.Transcripts[0]; len(hits) < s.Limit && s.passes(session) && (s.asker == nil || s.SessionOf[s.asker.Number] != session) {
			hits = append(hits, Hit{Session: session.SessionInfo, MessageID: 1, Snippet: main.FirstPrompt})
		}
	}
	return hits
}

func (s *search) hit(f finding) Hit {
	h := Hit{
		Session: f.SessionInfo, MessageID: messageID(f.Session, f.thread, f.number), Kind: f.piece.Kind, Subagent: f.thread.ID != f.ID,
		Snippet: snippet(f.piece.Text, f.passage), Missing: s.missing(f.terms | s.skimmed),
	}
	end := 0
	for _, m := range s.mentions(h.Snippet) {
		if m.end > end {
			h.Matches, end = append(h.Matches, [2]int{max(m.start, end), m.end}), m.end
		}
	}
	return h
}
