package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"smol/agent/history"
	"smol/fixtures/chromium"
	"smol/fixtures/model"
)

// stopwatch picks the sidebar's tab, and notes the time from the navigation's start to the end
// of the first frame in which a selector finds something, and a prompt can be sent or the past read.
const stopwatch = `
	sessionStorage.sidebar = %q;
	window.usable = new Promise(resolve => new MutationObserver(() => {
		if (document.querySelector("[title=Mode], .past") && document.querySelector(%q))
			requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
	}).observe(document, {childList: true, subtree: true}));`

// A view is a page to load, and what shows once it is usable.
type view struct {
	name, dir, sidebar, selector string
	place                        string // the address's end, if it is not that of a new session
}

// browserSuite times the browser front's first load in Chromium. Each run has a new server and an empty cache.
func browserSuite(flags *flag.FlagSet) func(*bench) error {
	runs := flags.Int("runs", 9, "loads of each page")
	messages := flags.Int("messages", 5000, "messages in the long session")
	past := flags.Int("past", 50_000, "messages in the session of the past")
	files := flags.Int("files", 50_000, "files in the large tree")
	return func(b *bench) error {
		program, err := b.program("smol-agent")
		if err != nil {
			return err
		}
		home, small, err := b.workplace()
		if err != nil {
			return err
		}
		large := filepath.Join(home, "large")
		session, err := longConversation(home, small, *messages)
		if err = errors.Join(err, largeTree(home, large, *files)); err != nil {
			return err
		}
		archived, err := archivedConversation(b, home, large, *past)
		if err != nil {
			return err
		}
		window, stop, err := chromium.Start(context.Background(), home)
		defer stop()
		if err != nil {
			return err
		}
		table("page", "link to usable, median", "slowest", "server's memory, MB")
		for _, v := range []view{
			{"a new session", small, "Sessions", ".log .empty", ""},
			{fmt.Sprintf("a session of %d messages, read from disk", *messages), small, "Sessions", ".log .markdown h2", "&s=" + session},
			{fmt.Sprintf("a tree of %d files", *files), large, "Files", "[role=treeitem]", ""},
			{
				fmt.Sprintf("the past: the middle of a session of %d messages", *past), small, "Sessions", ".hit",
				fmt.Sprintf("&past=%s&m=%d", archived, *past/2),
			},
		} {
			var loads times
			var memory float64
			for range *runs {
				took, peak, err := v.load(window, program, home)
				if err != nil {
					return err
				}
				loads, memory = append(loads, took), max(memory, peak)
			}
			row(v.name, loads.median(), loads.percentile(100), memory)
		}
		return nil
	}
}

func (v view) load(window context.Context, program, home string) (took time.Duration, memory float64, err error) {
	port, err := chromium.FreePort()
	if err != nil {
		return 0, 0, err
	}
	idle := model.Start(nil)
	defer idle.Close()
	server := command(home, v.dir, program, "--web", port,
		"--base-url", idle.URL+"/v1", "--model", "m1", "--context", "100000")
	server.Env = append(server.Env, "SMOL_LOCAL_SERVERS=none")
	link, err := chromium.Serve(server)
	if err != nil {
		return 0, 0, err
	}
	defer func() { err = errors.Join(err, server.Process.Signal(os.Interrupt), server.Wait()) }()
	if start, _, _ := strings.Cut(link, "&s="); v.place != "" {
		link = start + v.place
	}
	tab, closeTab := chromedp.NewContext(window)
	defer closeTab()
	script := page.AddScriptToEvaluateOnNewDocumentParams{Source: fmt.Sprintf(stopwatch, v.sidebar, v.selector)}
	if _, err := chromedp.Call(tab, page.AddScriptToEvaluateOnNewDocument, script); err != nil {
		return 0, 0, err
	}
	// The pause lets Chromium finish opening the window, which is not the page's time.
	// The server lists the workspace's files meanwhile, as it does while a user opens the link.
	err = chromedp.Do(tab, chromedp.EmulateViewport(1440, 900), chromedp.Sleep(time.Second), chromedp.Navigate(link))
	if err != nil {
		return 0, 0, err
	}
	ms, err := chromium.Until[float64](tab, "() => window.usable")
	return time.Duration(ms * float64(time.Millisecond)), peakMB(server.Process.Pid), err
}

// longConversation saves a session of prompts, calls, results and answers. Only its last answer has a heading.
func longConversation(home, dir string, messages int) (id string, err error) {
	c := newChronicler()
	var entries []history.Entry
	for len(entries) < messages {
		answer := c.prose(80) + "\n\n```go\n" + c.code(10) + "\n```"
		entries = append(entries, exchange(c.uuid(), c.prose(25), c.prose(20), c.log(40), answer)...)
	}
	entries[len(entries)-1].Message.Content = history.Text("# Done\n\n" + c.prose(80))
	return saveSession(home, dir, entries)
}

// archivedConversation is longConversation for a session that the archive has taken in.
func archivedConversation(b *bench, home, dir string, messages int) (id string, err error) {
	smol, err := b.program("smol")
	if err != nil {
		return "", err
	}
	if id, err = longConversation(home, dir, messages); err != nil {
		return "", err
	}
	return id, command(home, dir, smol, "sessions", "index").Run()
}

// largeTree makes a repository with that many files in its index, twenty to a folder.
func largeTree(home, dir string, files int) error {
	for i := range files {
		folder := filepath.Join(dir, fmt.Sprintf("service%d/internal/package%d", i/1000, i/20))
		if err := createFile(filepath.Join(folder, fmt.Sprintf("handler%d.go", i)), ""); err != nil {
			return err
		}
	}
	return errors.Join(command(home, dir, "git", "init", "-q").Run(), command(home, dir, "git", "add", ".").Run())
}
