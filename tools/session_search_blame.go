package tools

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"

	"smol/internal/config"
	"smol/internal/notice"
	"smol/internal/text"
	"smol/sessions"
)

// blame answers the argument file. A relative path counts from the project's root.
func (s sessionSearch) blame(ctx context.Context, q sessions.Query, file string) (sessions.Blame, error) {
	target, err := sessions.ParseTarget(s.env, s.finder.Finder, cmp.Or(q.Root, s.env.Dir), file)
	if err != nil {
		return sessions.Blame{}, err
	}
	q.Limit = cmp.Or(q.Limit, defaultSessions)
	return s.archive.Blame(ctx, target, q)
}

func (s sessionSearch) blameResource(ctx context.Context, vars url.Values) (any, error) {
	q, err := s.query(sessionArgs{Limit: maxSessions})
	if err != nil {
		return nil, err
	}
	blame, err := s.blame(ctx, q, vars.Get("file"))
	claims := []string{}
	for _, hit := range blame.Hits {
		claims = append(claims, hit.Claim(blame.Target))
	}
	return struct {
		sessions.Blame
		Claims  []string `json:"claims"` // what each hit did, in a sentence
		Verdict string   `json:"verdict,omitempty"`
	}{blame, claims, blame.Verdict()}, err
}

// checkFile refuses an argument that could not act beside file.
func (a sessionArgs) checkFile() error {
	var idle string
	switch {
	case a.File == "":
		return nil
	case a.Query != "":
		idle = "query"
	case a.Around != 0:
		idle = "around_message_id"
	case a.Roles != nil:
		idle = "role_filter"
	default:
		return nil
	}
	return fmt.Errorf("file lists the sessions that wrote a file or its lines, and takes no %s; leave out one of the two", idle)
}

func wordBlame(env config.Env, q sessions.Query, b sessions.Blame) string {
	if len(b.Hits) == 0 && b.Total > 0 {
		return wordPastTheEnd(q.Offset, b.Total)
	}
	var reply strings.Builder
	if verdict := b.Verdict(); verdict != "" {
		reply.WriteString(verdict + "\n")
	}
	reply.WriteString(wordGaps(b.Gaps))
	if len(b.Hits) == 0 {
		return text.ForModel(strings.TrimSpace(reply.String()))
	}
	reply.WriteString(notice.Past + "\n")
	for i, hit := range b.Hits {
		fmt.Fprintf(&reply, "%d. %s\n   %s\n", q.Offset+i+1, sessionLine(env, hit.Session), hit.Claim(b.Target))
		for _, p := range hit.Passages {
			fmt.Fprintf(&reply, "   %s: %s\n", p.Heading(), p.Text)
		}
	}
	reply.WriteString(wordPage("Sessions", q.Offset, len(b.Hits), fmt.Sprint(b.Total), q.Offset+len(b.Hits) < b.Total))
	reply.WriteString(" Pass session_id for a digest, with a #number as around_message_id to read there.")
	return text.ForModel(reply.String())
}
