package sessions

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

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
	"assistant": {transcript.Answer, transcript.Reasoning, transcript.Summary, transcript.Call},
	"tool":      {transcript.Call, transcript.Output},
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
	Hits   []Hit
	Loose  bool      // no hit has the query's phrases or punctuation
	Behind *Progress // nil unless indexing is still under way
}

// Search takes in what has changed, and answers a query.
func (a *Archive) Search(ctx context.Context, q Query) (result Result, err error) {
	result.Hits = []Hit{}
	result.Behind, err = a.consult(ctx, func(v *view) error {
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
	within *session
	asker  *thread
	kinds  [1 << kindBits]bool
	here   folders
	period period
	inside map[string]bool // which projects lie in here

	weights, sessionWeights []float64 // of each term, by how few pieces and sessions hold it
	knobs                   knobs
}

func newSearch(v *view, q Query, now time.Time) (*search, error) {
	s := &search{view: v, expression: parse(q.Text), Query: q, knobs: loadKnobs(), inside: map[string]bool{}, period: namedPeriod(q.Text, now)}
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
		s.here = worktrees(q.Root, q.GitDir)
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
func (s *search) findAsker() (asker *thread) {
	asked := transcript.Fingerprint(s.Text)
	for _, session := range s.sessions {
		for _, t := range session.threads {
			marks := strings.Fields(t.asking)
			if t.id == s.Asker || slices.Contains(marks, s.Call) {
				return t
			}
			if s.Asker == "" && slices.Contains(marks, asked) && (asker == nil || t.Updated > asker.Updated) {
				asker = t
			}
		}
	}
	return asker
}

func (s *search) isHere(session *session) bool {
	inside, known := s.inside[session.Project]
	if !known {
		inside = s.here.hold(session.Project)
		s.inside[session.Project] = inside
	}
	return inside
}

func (s *search) passes(session *session) bool {
	return s.shows(session) && (s.within == nil || s.within == session) && (s.Host == "" || s.Host == session.Host) &&
		(!s.OnlyProject || s.isHere(session)) && s.overlaps(session.started, session.Time.UnixMilli())
}

func (s *search) overlaps(from, to int64) bool {
	return (s.Since.IsZero() || to >= s.Since.UnixMilli()) && (s.Until.IsZero() || from < s.Until.UnixMilli())
}

// visible returns the number below which a thread's pieces may be hits. The asking session already
// knows what was said since its last compaction, and so does the session that it works for.
func (s *search) visible(session *session, t *thread) int {
	switch {
	case session == nil || !s.passes(session) || !slices.Contains(session.threads, t):
		return 0
	case s.asker != nil && (t.id == s.asker.id || t.id == s.asker.parent):
		return t.Compacted
	}
	return titleNumber + 1
}

func (s *search) list() []Hit {
	hits, all := []Hit{}, slices.Clone(s.sessions)
	if s.Sort == "oldest" {
		slices.Reverse(all)
	}
	for _, session := range all {
		if main := session.threads[0]; len(hits) < s.Limit && s.passes(session) && (s.asker == nil || s.owner[s.asker.number] != session) {
			hits = append(hits, Hit{Session: session.Session, MessageID: 1, Snippet: main.Opening})
		}
	}
	return hits
}

// A finding is a lead whose text has been read.
type finding struct {
	*candidate
	thread  *thread
	number  int
	piece   piece
	passage passage
	merit   float64 // among the session's findings
	total   float64 // among sessions
}

// maxReads bounds the pieces that one search opens, for a phrase of common words that is nowhere.
const maxReads = 5000

// run ranks sessions from the index, and then reads the best pieces of the first few.
func (s *search) run(ctx context.Context) (found []finding, err error) {
	candidates, err := s.gather()
	if err != nil {
		return nil, err
	}
	for _, c := range candidates {
		s.score(c)
		c.score *= s.favour(c.session)
	}
	wanted := s.order(&candidates)
	reads := 0
	for _, c := range candidates {
		if len(found) >= wanted || reads >= maxReads || ctx.Err() != nil {
			break
		}
		best, err := s.examine(c, found, &reads)
		if err != nil {
			return nil, err
		}
		found = append(found, best...)
	}
	slices.SortStableFunc(found, func(a, b finding) int {
		switch s.Sort {
		case "newest":
			return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(b.piece.Time, a.piece.Time))
		case "oldest":
			return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.piece.Time, b.piece.Time))
		}
		return cmp.Compare(b.total, a.total)
	})
	return found[:min(len(found), s.Limit)], ctx.Err()
}

// favour is what a session's score is multiplied by for where and when it took place.
func (s *search) favour(session *session) float64 {
	factor := 1.0
	if s.isHere(session) {
		factor *= 1.1
	}
	if s.period.near(session.started, session.Time.UnixMilli()) {
		factor *= tune("date", 1.5)
	}
	return factor
}

// order sorts the candidates, and returns how many findings to choose from. In order of time, only
// the sessions that match most fully take part: nearly every session has one word of a question.
func (s *search) order(candidates *[]*candidate) int {
	if s.Sort != "newest" && s.Sort != "oldest" {
		slices.SortFunc(*candidates, func(a, b *candidate) int {
			return cmp.Or(cmp.Compare(b.score, a.score), b.Time.Compare(a.Time), cmp.Compare(a.ID, b.ID))
		})
		return s.Limit + int(tune("extra", 7))
	}
	fewest := maxTerms
	for _, c := range *candidates {
		fewest = min(fewest, len(s.missing(c.terms)))
	}
	*candidates = slices.DeleteFunc(*candidates, func(c *candidate) bool { return len(s.missing(c.terms)) > fewest })
	slices.SortFunc(*candidates, func(a, b *candidate) int { return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(a.ID, b.ID)) })
	if s.Sort == "oldest" {
		slices.Reverse(*candidates)
	}
	return s.Limit
}

// examine reads a session's most promising pieces and returns the best, or all of them in a search
// within one session.
func (s *search) examine(c *candidate, earlier []finding, reads *int) (found []finding, err error) {
	slices.SortFunc(c.leads, s.byPromise)
	wanted := int(tune("looks", 4))
	if s.within != nil {
		wanted += s.Limit
		if s.Sort == "newest" || s.Sort == "oldest" {
			wanted = maxReads
		}
	}
	for _, l := range c.leads {
		if len(found) == wanted || *reads >= maxReads {
			break
		}
		*reads++
		f := finding{candidate: c, thread: s.byNumber[l.id.thread()], number: l.id.number()}
		if f.piece, err = s.piece(f.thread, f.number); err != nil {
			return nil, err
		}
		anchor, ok := s.accepts(f.piece.Text)
		if !ok || !s.overlaps(f.piece.Time, f.piece.Time) {
			continue
		}
		mentions := s.mentions(f.piece.Text)
		if f.passage = s.bestPassage(mentions, s.weights); len(mentions) == 0 {
			continue
		}
		f.merit = f.passage.score
		if len(s.terms) > 1 && anchor < 0 {
			if anchor = s.verbatim(f.piece.Text); anchor >= 0 {
				f.merit *= tune("verbatim", 1.5)
			}
		}
		if anchor >= 0 {
			f.passage.start, f.passage.end = anchor, min(len(f.piece.Text), anchor+min(len(s.typed), passageBytes))
		}
		f.merit *= [fields]float64{1, tune("pCall", 1), tune("pOut", 0.5)}[fieldOf(f.piece.Kind)]
		f.total = c.score + tune("passage", 0.5)*f.merit*s.favour(c.session)
		if !slices.ContainsFunc(earlier, f.repeats) && !slices.ContainsFunc(found, f.repeats) {
			found = append(found, f)
		}
	}
	if s.within != nil || found == nil {
		return found, nil
	}
	return []finding{slices.MaxFunc(found, func(a, b finding) int { return cmp.Compare(a.merit, b.merit) })}, nil
}

// repeats reports whether two findings are one message, in a session and in its fork or copy.
func (f finding) repeats(other finding) bool {
	a, b := f.thread, other.thread
	return a != b && a.Lineage == b.Lineage && min(a.Pieces, b.Pieces) >= lineagePieces && a.host == b.host && a.project == b.project &&
		f.number == other.number && f.piece.Text == other.piece.Text
}

func (s *search) hit(f finding) Hit {
	h := Hit{
		Session: f.Session, MessageID: f.messageID(f.thread, f.number), Kind: f.piece.Kind, Subagent: f.thread.id != f.ID,
		Snippet: snippet(f.piece.Text, f.passage), Missing: s.missing(f.terms),
	}
	end := 0
	for _, m := range s.mentions(h.Snippet) {
		if m.end > end {
			h.Matches, end = append(h.Matches, [2]int{max(m.start, end), m.end}), m.end
		}
	}
	return h
}
