package main

import (
	"flag"
	"strings"
)

// startSuite times a server from its spawn to the reply to tools/list.
func startSuite(flags *flag.FlagSet) func(*bench) error {
	runs := flags.Int("runs", 30, "starts of each server")
	earlier := flags.String("earlier", "", "the `program` of an earlier release, to time beside this one")
	return func(b *bench) error {
		smol, err := b.program("smol")
		if err != nil {
			return err
		}
		home, dir, err := b.workplace()
		if err != nil {
			return err
		}
		// A start reads the memory files, so they are there and nearly full.
		for _, target := range []string{"user", "global", "memory"} {
			facts := strings.Repeat("A fact. ", 150)
			add := command(home, dir, smol, "call", "memory", "action=add", "target="+target, "content="+facts)
			if _, err := timeCommand(add); err != nil {
				return err
			}
		}
		servers := []*starts{{name: "smol", argv: []string{smol, "serve"}}}
		if *earlier != "" {
			servers = append(servers, &starts{name: "the earlier release", argv: []string{*earlier, "serve"}})
		}
		if peer := npmPeer("@modelcontextprotocol/server-memory/dist/index.js"); peer != "" {
			servers = append(servers, &starts{name: "server-memory", argv: []string{"node", peer}})
		}
		for range *runs {
			for _, s := range servers {
				if err := s.measure(home, dir); err != nil {
					return err
				}
			}
		}
		table("server", "spawn to tools/list", "against smol", "memory, MB", "against smol", "tools/list, bytes")
		for _, s := range servers {
			row(s.name, s.ready.median(), ratio(s.ready.median(), servers[0].ready.median()),
				s.peakMB, ratio(s.peakMB, servers[0].peakMB), s.listBytes)
		}
		return nil
	}
}

// starts collects the starts of one server.
type starts struct {
	name      string
	argv      []string
	ready     times
	peakMB    float64
	listBytes int
}

func (s *starts) measure(home, dir string) error {
	server, err := spawn(command(home, dir, s.argv...))
	if err != nil {
		return err
	}
	defer server.close()
	s.ready = append(s.ready, server.ready)
	s.peakMB = max(s.peakMB, server.peakMB())
	s.listBytes = len(server.list.Raw)
	return nil
}
