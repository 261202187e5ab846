package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// freezeDepth is how many commits before its head a repository is searched.
const freezeDepth = 400

// A commitQuery is a later commit's subject, and the files of code that it changed.
type commitQuery struct {
	subject string
	files   []string
}

// A rankScore counts the queries whose reply named a changed file.
type rankScore struct{ queries, first, top5, anywhere, characters int }

// scoreRanking asks whether a commit's subject finds a file that the commit changed, in a copy that has never seen that commit.
func (c *codemapBench) scoreRanking(repositories []string, peerQueries int) error {
	if len(repositories) == 0 {
		return nil
	}
	table("repository", "tool", "queries", "first", "in the top 5", "in the reply", "tokens")
	tools := []string{"smol", "smol, on codegraph's queries", "codegraph explore"}
	totals := make([]rankScore, len(tools))
	for _, repo := range repositories {
		scores, err := c.scoreRepository(repo, peerQueries)
		if err != nil {
			return err
		}
		for i, s := range scores {
			s.print(filepath.Base(repo), tools[i])
			totals[i].merge(s)
		}
	}
	for i, s := range totals {
		s.print("all", tools[i])
	}
	return nil
}

func (c *codemapBench) scoreRepository(repo string, peerQueries int) (scores [3]rankScore, err error) {
	dir, err := c.clone(repo)
	if err != nil {
		return scores, err
	}
	queries, err := c.freeze(dir)
	if err != nil {
		return scores, err
	}
	home, err := c.folder()
	if err != nil {
		return scores, err
	}
	server, err := spawn(command(home, dir, c.smol, "serve"))
	if err != nil {
		return scores, err
	}
	defer server.close()
	if c.codegraph == "" {
		peerQueries = 0
	} else if _, err := timeCommand(c.codegraphCommand(home, dir, "init")); err != nil {
		return scores, err
	}
	for i, q := range queries {
		reply, err := server.call("smol_codemap", arguments{"action": "find", "query": q.subject})
		if err != nil {
			return scores, err
		}
		scores[0].add(dir, q, reply)
		if scores[2].queries*len(queries) < (i+1)*peerQueries { // spread evenly
			peer, err := timeCommand(c.codegraphCommand(home, dir, "explore", "--", q.subject))
			if err != nil {
				return scores, err
			}
			scores[1].add(dir, q, reply)
			scores[2].add(dir, q, peer.output)
		}
	}
	return scores, nil
}

// freeze takes dir back in time, and returns every later commit that changed one to three files of code that it has.
func (c *codemapBench) freeze(dir string) ([]commitQuery, error) {
	line, err := c.git(dir, "rev-list", "--first-parent", "--max-count="+strconv.Itoa(freezeDepth+1), "HEAD")
	if err != nil {
		return nil, err
	}
	// Where branches are merged, one step along the first parents passes many commits.
	ancestors := strings.Fields(line)
	back, _ := slices.BinarySearchFunc(ancestors, freezeDepth, func(commit string, want int) int {
		count, _ := c.git(dir, "rev-list", "--count", commit+"..HEAD")
		n, _ := strconv.Atoi(count)
		return n - want
	})
	if back == len(ancestors) {
		return nil, fmt.Errorf("a repository needs more than %d commits", freezeDepth)
	}
	log, err := c.git(dir, "log", "--no-merges", "--no-renames", "--name-only", "--format=%x01%s", ancestors[back]+"..HEAD")
	if err == nil {
		_, err = c.git(dir, "checkout", "-q", "--detach", ancestors[back])
	}
	var queries []commitQuery
	for commit := range strings.SplitSeq(log, "\x01") {
		lines := strings.Split(commit, "\n")
		files := slices.DeleteFunc(lines[1:], func(file string) bool { return !isCode(file) || !isFile(dir, file) })
		if len(files) >= 1 && len(files) <= 3 && strings.ContainsFunc(lines[0], unicode.IsLetter) {
			queries = append(queries, commitQuery{lines[0], files})
		}
	}
	return queries, err
}

func isFile(dir, name string) bool {
	info, err := os.Stat(filepath.Join(dir, name))
	return err == nil && info.Mode().IsRegular()
}

// add reads a reply as a model would: the files rank in the order in which it first names them.
func (s *rankScore) add(dir string, q commitQuery, reply string) {
	var named []string
	for line := range strings.Lines(reply) {
		folder := "" // a line may be "folder/: a.go, b.go"
		if before, _, grouped := strings.Cut(line, "/: "); grouped {
			folder = before + "/"
		}
		for _, word := range strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("`*(),:", r) }) {
			if file := folder + word; strings.ContainsAny(file, "./") && !slices.Contains(named, file) && isFile(dir, file) {
				named = append(named, file)
			}
		}
	}
	s.queries++
	s.characters += len([]rune(reply))
	switch rank := slices.IndexFunc(named, func(file string) bool { return slices.Contains(q.files, file) }); {
	case rank == 0:
		s.first++
		fallthrough
	case rank > 0 && rank < 5:
		s.top5++
		fallthrough
	case rank > 0:
		s.anywhere++
	}
}

func (s *rankScore) merge(other rankScore) {
	s.queries += other.queries
	s.first += other.first
	s.top5 += other.top5
	s.anywhere += other.anywhere
	s.characters += other.characters
}

func (s rankScore) print(repository, tool string) {
	if s.queries > 0 {
		share := func(n int) string { return fmt.Sprintf("%.3f", float64(n)/float64(s.queries)) }
		row(repository, tool, s.queries, share(s.first), share(s.top5), share(s.anywhere), s.characters/4/s.queries)
	}
}
