package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"time"
)

// generate makes a history of some size, and a repository that one more session for every 4 MB has worked on.
func (b *blameBench) generate(scratch *bench, megabytes int64) (err error) {
	if b.home, b.repo, err = scratch.workplace(); err != nil {
		return err
	}
	c := newChronicler()
	if err := c.history(b.home, megabytes*1e6); err != nil {
		return err
	}
	b.sentences = c.sentences
	b.cases, err = c.work(b.home, b.repo, int(megabytes/4+1))
	c.Shuffle(len(b.cases), func(i, j int) { b.cases[i], b.cases[j] = b.cases[j], b.cases[i] })
	b.cases = b.cases[:min(len(b.cases), 150)]
	return err
}

// work makes repo a repository, writes sessions that work in it, and returns a line of each of their edits.
// Each session adds to six files, a few of which most sessions touch, and cures one error. A person commits its work.
func (c *chronicler) work(home, repo string, sessions int) (cases []blameCase, err error) {
	git := func(args ...string) error {
		cmd := command(home, repo, append([]string{"git", "-c", "user.name=dev", "-c", "user.email=dev@example.com"}, args...)...)
		date := c.clock.Add(time.Minute).Format(time.RFC3339)
		cmd.Env = append(cmd.Env, "GIT_AUTHOR_DATE="+date, "GIT_COMMITTER_DATE="+date)
		_, err := timeCommand(cmd)
		return err
	}
	if err := git("init", "-q"); err != nil {
		return nil, err
	}
	c.project = repo
	files, popularity := map[string]string{}, rand.NewZipf(c.Rand, 1.2, 8, 400)
	for range sessions {
		c.session, c.clock = c.uuid(), c.clock.Add(3*time.Hour)
		var writeErr error
		err := c.file(shopTranscript(home, c.session), func() {
			for range 6 {
				c.turn(c.files[:30])
				number := popularity.Uint64()
				name := fmt.Sprintf("part%d/%s.go", number%20, c.vocabulary[1000+number])
				cases = append(cases, blameCase{name, strings.Count(files[name], "\n") + 2, []string{c.session}})
				files[name] += c.addition(filepath.Join(repo, name), files[name])
				writeErr = cmp.Or(writeErr, createFile(filepath.Join(repo, name), files[name]))
			}
			c.cure(curedError)
		})
		if err := cmp.Or(err, writeErr, git("add", "."), git("commit", "-q", "-m", "Work")); err != nil {
			return nil, err
		}
	}
	return cases, nil
}

func shopTranscript(home, session string) string {
	return filepath.Join(home, ".claude", "projects", "-shop", session+".jsonl")
}

// addition records an edit that adds code to the end of a file, and returns that code.
func (c *chronicler) addition(path, content string) string {
	added := c.code(3 + c.IntN(20))
	lastLine := content[strings.LastIndexByte(strings.TrimSuffix(content, "\n"), '\n')+1:]
	c.assistant(`{"type":"tool_use","id":%q,"name":"Edit","input":{"file_path":%s,"old_string":%s,"new_string":%s}}`,
		c.uuid(), quoted(path), quoted(lastLine), quoted(lastLine+added))
	return added
}
