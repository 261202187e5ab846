package main

import (
	"fmt"
	"net/url"
	"strings"
)

// A subject is what one round asks about.
type subject struct {
	sentence string    // that a user said
	line     blameCase // that a session wrote
	session  string    // that session
	id       string    // the start of its id, as replies give it
}

func (w *workload) subject(round int) subject {
	line := w.lines[round*7%len(w.lines)]
	return subject{w.history.sentences[round%len(w.history.sentences)], line, line.Gold[0], line.Gold[0][:8]}
}

// steps is one round of every action of every tool.
func (w *workload) steps(round int) []callStep {
	about := w.subject(round)
	question := fmt.Sprint("question ", round)
	past := func(name, want string, args arguments) callStep {
		return callStep{"session_search " + name, "session_search", args, want}
	}
	return append(ourWrites(round, w.scale),
		callStep{"web_search", "web_search", arguments{"query": question, "maxResults": 5, "freshness": "year"}, question},

		past("search", about.sentence, arguments{"query": about.sentence}),
		past("search, filtered", "claude", arguments{
			"query": "session file", "scope": "project", "host": "claude", "since": "2026-01-01", "until": "2030-01-01",
			"sort": "oldest", "limit": 10, "offset": 1,
		}),
		past("search in a session", "cart", arguments{"query": "cart", "session_id": about.session}),
		past("list", "claude", arguments{}),
		past("digest", about.line.Path, arguments{"session_id": about.session}),
		past("prompts of a session", "cart", arguments{"session_id": about.session, "role_filter": "user"}),
		past("scroll", "#10", arguments{"session_id": about.session, "around_message_id": 10, "window": 5}),
		past("blame, a file", "claude", arguments{"file": about.line.Path}),
		past("blame, a line", about.id, arguments{"file": about.line.target()}),
		past("commands", "make check", arguments{"role_filter": "command"}),
		past("commands, by words", "go test", arguments{"role_filter": "command", "query": "go test"}),
		past("patterns", "vorantis", arguments{"patterns": true}),

		action("smol_codemap", "find", arguments{"query": about.sentence}).wanting("handler"),
		action("smol_codemap", "find", arguments{"query": "Handle70_0"}).as("a name").wanting("handler70.go"),
		action("smol_codemap", "outline", arguments{}).wanting("service"),
		action("smol_codemap", "outline", arguments{"path": "service7/handler70.go"}).as("a file").wanting("Handle70_7"),
		action("smol_codemap", "show", arguments{"query": "Handle70_0"}).wanting(":="),
		action("smol_codemap", "refs", arguments{"query": "Handle70_0"}).wanting("serve79"),
		action("smol_codemap", "refs", arguments{"query": "Validate"}).as("used in every file").wanting("handler"),
		action("smol_codemap", "changes", arguments{}).wanting(editedFile),
		action("smol_codemap", "update", arguments{}).wanting("service0"),
		action("smol_codemap", "init", arguments{}).as("again"),
	)
}

// A resourceStep is one timed reading of the resource smol://name.
type resourceStep struct {
	name, rest string // rest ends the URI
	want       string
}

func (w *workload) resources(round int) []resourceStep {
	about := w.subject(round)
	escape := func(value string) string { return strings.ReplaceAll(url.QueryEscape(value), "+", "%20") }
	return []resourceStep{
		{"snapshot", "", "supervisor"},
		{"briefing", "", "service"},
		{"memory", "", "supervisor"},
		{"skills", "", "skill-7"},
		{"skills/", "skill-7", "supervisor"},
		{"wiki", "", "supervisor"},
		{"plans", "", "supervisor"},
		{"roles", "", "name"},
		{"sessions", "?query=" + escape(about.sentence), about.sentence},
		{"sessions/search", "?query=" + escape(about.sentence), about.sentence},
		{"sessions/choices", "", "shop"},
		{"sessions/digest", "?id=" + about.session, about.line.Path},
		{"sessions/messages", "?id=" + about.session, "go test"},
		{"sessions/handover", "?id=" + about.session, about.id},
		{"blame", "?file=" + escape(about.line.target()), about.session},
		{"hint", fmt.Sprintf("?session=%s&text=%s", w.history.uuid(), escape(curedError)), "LEGACY=1"},
	}
}
