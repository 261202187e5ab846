package main

import (
	"flag"
	"fmt"
	"net/url"
	"strings"
	"time"

	"smol/fixtures/brave"
	"smol/internal/text"
)

// searchSuite times web searches against the stand-in for Brave, which answers
// at once and sets no limit that matters, so the figures are each server's own cost.
func searchSuite(flags *flag.FlagSet) func(*bench) error {
	runs := flags.Int("runs", 200, "searches by each server")
	peer := flags.String("brave", "", "the `dist/index.js` of @brave/brave-search-mcp-server")
	return func(b *bench) error {
		smol, err := b.program("smol")
		if err != nil {
			return err
		}
		service := brave.Start(&brave.Service{PerSecond: 1_000_000})
		defer service.Close()
		servers := []*searcher{{name: "smol", argv: []string{smol, "serve"}, tool: "web_search", count: "maxResults"}}
		if *peer != "" {
			// The peer has no setting for Brave's address, so its fetch is pointed at the stand-in.
			shim := fmt.Sprintf(`const f = fetch;
				globalThis.fetch = (u, o) => f(u.replace("https://api.search.brave.com", %q), o)`, service.URL)
			argv := []string{"node", "--import", "data:text/javascript," + url.PathEscape(shim), *peer}
			servers = append(servers, &searcher{
				name: "brave-search-mcp-server", argv: argv, tool: "brave_web_search", count: "count",
			})
		}
		table("server", "spawn to first answer", "against smol", "search", "against smol",
			"repeat", "against smol", "reply, characters", "memory, MB")
		for _, s := range servers {
			if err := s.measure(b, service, *runs); err != nil {
				return err
			}
			ours := servers[0]
			row(s.name, s.first.median(), ratio(s.first.median(), ours.first.median()),
				s.fresh.median(), ratio(s.fresh.median(), ours.fresh.median()),
				s.repeats.median(), ratio(s.repeats.median(), ours.repeats.median()), s.replyLen, s.peakMB)
		}
		return nil
	}
}

// searcher is one server, and what its searches took.
type searcher struct {
	name        string
	argv        []string
	tool, count string // the names of its tool and of the argument for the number of results

	first, fresh, repeats times
	replyLen              int
	peakMB                float64
}

func (s *searcher) measure(b *bench, service brave.Server, runs int) error {
	home, dir, err := b.workplace()
	if err != nil {
		return err
	}
	const starts = 5
	for range starts {
		cmd := command(home, dir, s.argv...)
		cmd.Env = append(cmd.Env, service.Env()...)
		began := time.Now()
		server, err := spawn(cmd)
		if err != nil {
			return err
		}
		err = s.session(server, began, max(1, runs/starts))
		server.close()
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *searcher) session(server *stdioServer, began time.Time, runs int) error {
	if err := s.search(server, "first"); err != nil {
		return err
	}
	s.first = append(s.first, time.Since(began))
	for _, into := range []*times{&s.fresh, &s.repeats} {
		took, err := repeat(runs, func(i int) error { return s.search(server, fmt.Sprint("connection pool ", i)) })
		if err != nil {
			return err
		}
		*into = append(*into, took...)
	}
	s.peakMB = max(s.peakMB, server.peakMB())
	return nil
}

// search asks for five results, which the peer returns as five pieces of content.
func (s *searcher) search(server *stdioServer, query string) error {
	args := arguments{"query": query, s.count: 5}
	reply, err := server.request("tools/call", map[string]any{"name": s.tool, "arguments": args})
	if err != nil {
		return err
	}
	var content strings.Builder
	for _, piece := range reply.Get("result.content.#.text").Array() {
		content.WriteString(piece.Str)
	}
	s.replyLen = text.Len(content.String())
	if !strings.Contains(content.String(), "Guide 5 to "+query) {
		return fmt.Errorf("%s did not give five results: %s", s.name, reply.Raw)
	}
	return nil
}
