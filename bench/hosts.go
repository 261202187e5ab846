package main

import (
	"flag"
	"path/filepath"
	"time"

	"smol/fixtures/recorded"
)

// hostsSuite times the same searches of one history in two homes, of which the second also holds a store of every other host.
func hostsSuite(flags *flag.FlagSet) func(*bench) error {
	size := flags.Int64("size", 200, "megabytes of history to generate")
	rounds := flags.Int("rounds", 200, "how many searches to time in each home")
	return func(b *bench) error {
		stores, err := recorded.OnePerFormat()
		if err != nil {
			return err
		}
		var homes []*searchedHome
		for _, others := range [][]string{nil, stores} {
			home, err := newSearchedHome(b, *size*1e6, others)
			if err != nil {
				return err
			}
			defer home.server.close()
			homes = append(homes, home)
		}
		time.Sleep(3 * time.Second) // A database that was written a moment ago is opened for every search.
		for round := range *rounds {
			for _, home := range homes {
				if err := home.search(round); err != nil {
					return err
				}
			}
		}
		one, all := homes[0], homes[1]
		table("a search, median", "one host", "all hosts", "all / one")
		row("through the server", one.served.median(), all.served.median(), share(all.served, one.served))
		row("as a command", one.commanded.median(), all.commanded.median(), share(all.commanded, one.commanded))
		row("as a command, CPU time", one.cpu.median(), all.cpu.median(), share(all.cpu, one.cpu))
		return nil
	}
}

func share(of, whole times) float64 { return float64(of.median()) / float64(whole.median()) }

// A searchedHome is an indexed home with its server, and how long its searches took.
type searchedHome struct {
	dir, smol              string
	sentences              []string
	server                 *stdioServer
	served, commanded, cpu times
}

func newSearchedHome(b *bench, bytes int64, stores []string) (h *searchedHome, err error) {
	h = &searchedHome{}
	if h.smol, err = b.program("smol"); err != nil {
		return nil, err
	}
	if h.dir, err = b.folder(); err != nil {
		return nil, err
	}
	history := newChronicler()
	if err := history.history(h.dir, bytes); err != nil {
		return nil, err
	}
	h.sentences = history.sentences
	for _, name := range stores {
		if err := recorded.Copy(name, h.dir); err != nil {
			return nil, err
		}
	}
	if stores != nil {
		chat := "# aider chat started at 2026-01-01 09:00:00\n\n#### " + history.prose(12) + "  \n\n" + history.prose(200) + "\n\n"
		if err := createFile(filepath.Join(h.dir, ".aider.chat.history.md"), chat); err != nil {
			return nil, err
		}
	}
	if _, err := timeCommand(command(h.dir, h.dir, h.smol, "sessions", "index")); err != nil {
		return nil, err
	}
	h.server, err = spawn(command(h.dir, h.dir, h.smol, "serve"))
	return h, err
}

func (h *searchedHome) search(round int) error {
	query := h.sentences[round%len(h.sentences)]
	began := time.Now()
	if _, err := h.server.call("session_search", arguments{"query": query}); err != nil {
		return err
	}
	h.served = append(h.served, time.Since(began))
	took, err := timeCommand(command(h.dir, h.dir, h.smol, "sessions", "search", query))
	h.commanded = append(h.commanded, took.wall)
	h.cpu = append(h.cpu, took.cpu)
	return err
}
