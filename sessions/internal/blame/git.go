package blame

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff/lcs"

	"smol/internal/config"
	"smol/internal/project"
	"smol/internal/textfile"
	"smol/sessions/store"
)

// clockSlack is how much later than its commit an edit may be dated: git's times are whole seconds,
// and two machines' clocks differ.
const clockSlack = time.Minute

// git asks a repository. Whatever it cannot answer is left unknown, and the text alone decides.
type git struct {
	env       config.Env
	top       string
	isPresent bool
	since     time.Time // history before the first session is not walked
	started   *HeadStart
}

func newGit(env config.Env, own project.Project, sessions []*store.Session) git {
	g := git{env: env, since: time.Now()}
	g.top, g.isPresent = own.Top()
	for _, s := range sessions {
		if s.Started < g.since.UnixMilli() {
			g.since = time.UnixMilli(s.Started)
		}
	}
	return g
}

func (g git) run(ctx context.Context, args ...string) string {
	if !g.isPresent {
		return ""
	}
	if out, found := g.started.output(args); found {
		return out
	}
	out, _ := project.Git(ctx, g.env, g.top, append([]string{"--literal-pathspecs", "-c", "core.quotePath=false"}, args...)...)
	return textfile.Decode(out)
}

func (g git) renamesCommand(file string) []string {
	return []string{"log", "--full-diff", "--find-renames", "--diff-filter=R", "--name-status", "--format=%ct", g.sinceFlag(), "--", file}
}

func textCommand(file string) []string { return []string{"cat-file", "blob", "HEAD:" + file} }

func (g git) blameCommand(file string, first, last int) []string {
	lines := fmt.Sprintf("-L%d,%d", first, last)
	return []string{"blame", "--line-porcelain", "--no-textconv", "--ignore-revs-file=", g.sinceFlag(), lines, "HEAD", "--", file}
}

func (g git) sinceFlag() string { return "--since=" + g.since.UTC().Format(time.RFC3339) }

// A Commit is the one that brought a line. It is zero for a line that is not committed.
type Commit struct {
	Hash string
	// Authored and Committed are in Unix milliseconds. A rebase or an amendment moves only the second.
	Authored, Committed int64
	path                string // of the file in that commit
}

// Deadline is the latest time of an edit that the commit can hold.
func (c Commit) Deadline() int64 {
	if c.Hash == "" {
		return always
	}
	return max(c.Authored, c.Committed) + clockSlack.Milliseconds()
}

// Lead returns how long before the commit was first made an edit was, and whether that is recent
// enough for the same piece of work. An edit that came later counts as made a day before.
func (c Commit) Lead(e Edit) (lead time.Duration, isRecent bool) {
	const day = 24 * time.Hour
	if c.Hash == "" {
		return 0, true
	}
	lead = time.Duration(c.Authored-e.Time)*time.Millisecond + clockSlack
	if lead < 0 {
		return day, true
	}
	return lead, lead <= day
}

// formerNames returns the names from which commits have renamed a file, the latest first.
// Git's own --follow takes three times as long, since it also looks for copies.
func (g git) formerNames(ctx context.Context, file string) (names []name) {
	current := name{file, always}
	for len(names) < maxNames {
		former, found := g.renameTo(ctx, current)
		if !found || slices.Contains(names, former) {
			break
		}
		names = append(names, former)
		current = former
	}
	return names
}

// renameTo returns the name that a file had before it got this one.
func (g git) renameTo(ctx context.Context, n name) (former name, found bool) {
	out := g.run(ctx, g.renamesCommand(n.path)...)
	var deadline int64
	for line := range strings.Lines(out) {
		fields := strings.Split(line, "\t")
		switch {
		case len(fields) == 3 && unquote(fields[2]) == n.path && deadline <= n.until:
			return name{unquote(fields[1]), deadline}, true
		case len(fields) == 1 && line != "\n":
			deadline = milliseconds(line) + clockSlack.Milliseconds()
		}
	}
	return former, false
}

// commitsOf returns the commits of some lines of a file, by their numbers in its text of today.
// Git is asked about HEAD, since for the file on disk it would run the repository's filter programs.
func (g git) commitsOf(ctx context.Context, file string, today flatText, from, to int) map[int]Commit {
	numbers := sharedLines(flatten(g.run(ctx, textCommand(file)...)), today)
	first, last := 0, 0
	for atHead, number := range numbers {
		if number >= from && number <= to {
			last = atHead + 1
			if first == 0 {
				first = last
			}
		}
	}
	if first == 0 {
		return nil
	}
	out := g.run(ctx, g.blameCommand(file, first, last)...)
	commits := map[int]Commit{}
	var c Commit
	for line := range strings.Lines(out) {
		key, value, _ := strings.Cut(line, " ")
		switch {
		case line[0] == '\t' && first <= last: // The line itself ends its entry.
			commits[numbers[first-1]] = c
			c = Commit{}
			first++
		case c.Hash == "":
			c.Hash = key
		case key == "author-time":
			c.Authored = milliseconds(value)
		case key == "committer-time":
			c.Committed = milliseconds(value)
		case key == "filename":
			c.path = unquote(value)
		}
	}
	return commits
}

// sharedLines returns, for each line of an old text, its number in a newer one, or 0.
func sharedLines(old, newer flatText) []int {
	numbers := make([]int, 0, old.lineCount())
	next := 1
	keepUpTo := func(end int) {
		for ; len(numbers) < end; next++ {
			numbers = append(numbers, next)
		}
	}
	for _, diff := range lcs.DiffLines(old.lines(), newer.lines()) {
		keepUpTo(diff.Start)
		numbers = append(numbers, make([]int, diff.End-diff.Start)...)
		next = diff.ReplEnd + 1
	}
	keepUpTo(old.lineCount())
	return numbers
}

func milliseconds(seconds string) int64 {
	n, _ := strconv.ParseInt(strings.TrimSpace(seconds), 10, 64) // Git wrote it.
	return 1000 * n
}

// unquote reads a path as git prints it: in C's quotes if it holds an unusual character.
func unquote(path string) string {
	path = strings.TrimRight(path, "\t\n")
	if plain, err := strconv.Unquote(path); err == nil && path[0] == '"' {
		return plain
	}
	return path
}
