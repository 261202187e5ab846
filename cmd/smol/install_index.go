package main

import (
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"smol/internal/config"
	"smol/internal/project"
	"smol/internal/text"
	"smol/internal/words"
	"smol/sessions"
)

// indexAfterInstall reads the hosts' sessions, so that the very next one knows of them, and says what it
// found. The hosts are set up by then, so whatever goes wrong here is only reported.
func indexAfterInstall(cmd *cobra.Command, env config.Env) {
	archive := sessions.New(env)
	defer archive.Close()
	if !archive.HasAnything() {
		cmd.PrintErrln("There are no past sessions yet. smol keeps them from now on.")
		return
	}
	advance, finish := progress(cmd, "Indexing past sessions")
	report, err := archive.Index(cmd.Context(), advance)
	finish()
	var all sessions.Overview
	if err == nil {
		all, err = archive.Overview(cmd.Context(), "")
	}
	if err != nil {
		cmd.PrintErrf("Indexing stopped: %s. smol sessions index goes on with it.\n", text.Printable(err.Error()))
		return
	}
	if len(report.Problems) > 0 {
		cmd.PrintErrln("Some sessions could not be read; smol sessions status says why.")
	}
	if all.Sessions == 0 {
		return
	}
	titles := all.Titles
	found := text.Count(all.Sessions, "past session") + " (" + wordHosts(all.ByHost) + ")"
	if p, err := project.NewFinder(env, "").Resolve(""); err == nil {
		if here, err := archive.Overview(cmd.Context(), p.Root); err == nil && here.Sessions > 0 {
			found += ", with " + text.Count(here.Sessions, "session") + " of this project"
			titles = here.Titles
		}
	}
	cmd.PrintErrf("Found %s.\nTry: %s\n", found, searchToTry(titles))
}

// searchToTry returns a command that finds one of the sessions with these titles. It takes only words
// of letters, so that any shell reads it as it stands.
func searchToTry(titles []string) string {
	const fewest, most, shortest = 2, 4, 3
	for _, title := range titles {
		chosen := slices.DeleteFunc(strings.Fields(strings.ToLower(title)), func(word string) bool {
			isPlain := strings.IndexFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }) < 0
			return !isPlain || len(word) < shortest || words.IsStop([]byte(word))
		})
		if len(chosen) >= fewest {
			return "smol sessions search " + strings.Join(chosen[:min(len(chosen), most)], " ")
		}
	}
	return "smol sessions list"
}
