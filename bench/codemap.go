package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"smol/codemap/outline"
)

// codemapBench times the code map beside Universal Ctags, codegraph and git grep, and scores its ranking.
type codemapBench struct {
	*bench
	smol, ctags, codegraph string
	runs                   int
}

func codemapSuite(flags *flag.FlagSet) func(*bench) error {
	tree := flags.String("tree", "", "a large source `folder` (default: Go's own source), or none")
	repos := flags.String("repos", "", "mid-size git `repositories`, separated by commas, for speed and ranking")
	codegraph := flags.String("codegraph", "", "the codegraph `program` from npm; left out if empty")
	runs := flags.Int("runs", 5, "runs of each measurement; 0 scores the ranking only")
	peerQueries := flags.Int("codegraph-queries", 25, "how many of each repository's queries codegraph also answers")
	return func(b *bench) error {
		smol, err := b.program("smol")
		if err != nil {
			return err
		}
		c := &codemapBench{bench: b, smol: smol, codegraph: *codegraph, runs: *runs}
		if version, _ := exec.Command("ctags", "--version").Output(); strings.HasPrefix(string(version), "Universal Ctags") {
			c.ctags = "ctags"
		} else {
			fmt.Println("Left out: Universal Ctags is not on PATH.")
		}
		repositories := strings.FieldsFunc(*repos, func(r rune) bool { return r == ',' })
		if *runs > 0 {
			table("project", "job", "smol", "smol's CPU", "peer", "its time", "against smol")
			if err := c.timeTree(*tree); err != nil {
				return err
			}
			for _, repo := range repositories {
				dir, err := c.clone(repo)
				if err == nil {
					err = c.timeProject(filepath.Base(repo), dir, c.codegraph != "")
				}
				if err != nil {
					return err
				}
			}
		}
		return c.scoreRanking(repositories, *peerQueries)
	}
}

// timeTree works on a committed copy, since git grep needs a repository and init writes into it.
func (c *codemapBench) timeTree(tree string) error {
	name := filepath.Base(tree)
	switch tree {
	case "none":
		return nil
	case "":
		root, err := exec.Command("go", "env", "GOROOT").Output()
		if err != nil {
			return err
		}
		name, tree = "Go's source", filepath.Join(strings.TrimSpace(string(root)), "src")
	}
	dir, err := c.folder()
	if err == nil {
		err = os.CopyFS(dir, os.DirFS(tree))
	}
	if err == nil {
		_, err = c.git(dir, "init", "-q")
	}
	if err == nil {
		_, err = c.git(dir, "-c", "core.looseCompression=0", "add", "-A")
	}
	if err != nil {
		return err
	}
	return c.timeProject(name, dir, false)
}

func (c *codemapBench) git(dir string, args ...string) (string, error) {
	run, err := timeCommand(command(c.scratch, dir, append([]string{"git"}, args...)...))
	return strings.TrimSpace(run.output), err
}

func (c *codemapBench) clone(repo string) (string, error) {
	dir, err := c.folder()
	if err != nil {
		return "", err
	}
	if repo, err = filepath.Abs(repo); err == nil {
		_, err = c.git(dir, "clone", "-q", "--shared", repo, ".")
	}
	return dir, err
}

func (c *codemapBench) codegraphCommand(home, dir string, args ...string) *exec.Cmd {
	cmd := command(home, dir, append([]string{c.codegraph}, args...)...)
	cmd.Env = append(cmd.Env, "DO_NOT_TRACK=1", "CODEGRAPH_TELEMETRY=0", "CODEGRAPH_NO_UPDATE_CHECK=1", "CODEGRAPH_NO_DAEMON=1")
	return cmd
}

// A series is the runs of one job.
type series struct{ wall, cpu times }

// run times cmd, whose output must hold want.
func (s *series) run(cmd *exec.Cmd, want string) error {
	took, err := timeCommand(cmd)
	if err == nil && !strings.Contains(took.output, want) {
		err = fmt.Errorf("%s did not print %q:\n%s", cmd, want, took.output)
	}
	s.wall, s.cpu = append(s.wall, took.wall), append(s.cpu, took.cpu)
	return err
}

// beside prints a row that compares s with a peer's runs, if there are any.
func (s *series) beside(project, job, name string, peer series) {
	var cpu any = ""
	if s.cpu != nil {
		cpu = s.cpu.median()
	}
	if peer.wall == nil {
		row(project, job, s.wall.median(), cpu, "", "", "")
		return
	}
	row(project, job, s.wall.median(), cpu, name, peer.wall.median(), ratio(peer.wall.median(), s.wall.median()))
}

// timeProject takes turns between smol and the peers. Cold means with no cache and no map; the files are in the system's cache.
func (c *codemapBench) timeProject(name, dir string, withCodegraph bool) error {
	// A file that is younger than two seconds is hashed on every run, which no project's files all are.
	time.Sleep(2500 * time.Millisecond)
	home, err := c.folder()
	if err != nil {
		return err
	}
	sources, err := c.sources(home, dir)
	if err != nil {
		return err
	}
	list := filepath.Join(home, "list")
	if err := os.WriteFile(list, []byte(strings.Join(sources, "\n")+"\n"), 0o600); err != nil {
		return err
	}
	var cold, update, ctags, peerCold, peerUpdate series
	for i := range c.runs {
		// Moved, not removed: ext4 is slow to create files for some seconds after many were deleted.
		aside, err := c.folder()
		for n, made := range []string{filepath.Join(home, ".smol"), filepath.Join(dir, ".smol"), filepath.Join(dir, ".codegraph")} {
			if failure := os.Rename(made, filepath.Join(aside, fmt.Sprint(n))); !errors.Is(failure, os.ErrNotExist) {
				err = errors.Join(err, failure)
			}
		}
		err = errors.Join(err, cold.run(command(home, dir, c.smol, "codemap", "init"), "Mapped"))
		if c.ctags != "" {
			err = errors.Join(err, ctags.run(command(home, dir, c.ctags, "--options=NONE", "--fields=+nS", "--sort=no", "-L", list, "-f", filepath.Join(aside, "tags")), ""))
		}
		if withCodegraph {
			err = errors.Join(err, peerCold.run(c.codegraphCommand(home, dir, "init"), ""))
		}
		err = errors.Join(err, edit(filepath.Join(dir, sources[len(sources)*(i+1)/(c.runs+1)])))
		err = errors.Join(err, update.run(command(home, dir, c.smol, "codemap", "update"), " 1 modified"))
		if withCodegraph {
			err = errors.Join(err, peerUpdate.run(c.codegraphCommand(home, dir, "sync"), ""))
		}
		if err != nil {
			return err
		}
	}
	name = fmt.Sprintf("%s (%d files of code)", name, len(sources))
	cold.beside(name, "cold init", "ctags", ctags)
	update.beside(name, "update after one edit", "ctags", ctags)
	if withCodegraph {
		cold.beside(name, "cold init", "codegraph init", peerCold)
		update.beside(name, "update after one edit", "codegraph sync", peerUpdate)
	}
	return c.timeFind(name, home, dir)
}

// sources returns the files that smol scans for symbols, but for Markdown. Ctags gets only those; smol also hashes the rest.
func (c *codemapBench) sources(home, dir string) ([]string, error) {
	listed, err := timeCommand(command(home, dir, c.smol, "codemap", "changes", "--json"))
	var sources []string
	for _, file := range gjson.Get(listed.output, "added").Array() {
		if isCode(file.Str) {
			sources = append(sources, file.Str)
		}
	}
	if err == nil && sources == nil {
		err = fmt.Errorf("%s has no code, or has a map already", dir)
	}
	return sources, err
}

func isCode(file string) bool {
	language := outline.Language(file)
	return language != "" && !strings.EqualFold(language, "Markdown")
}

func edit(file string) error {
	content, err := os.ReadFile(file)
	return errors.Join(err, os.WriteFile(file, append(content, '\n'), 0o600))
}

func (c *codemapBench) timeFind(name, home, dir string) error {
	server, err := spawn(command(home, dir, c.smol, "serve"))
	if err != nil {
		return err
	}
	defer server.close()
	queries := []string{"timeout", "Parse", "close idle connections after a timeout", "where are error messages formatted", "read the configuration file"}
	var first, warm, shell, grep series
	find := func(s *series, query string) error {
		took, err := repeat(1, func(int) error {
			_, err := server.call("smol_codemap", arguments{"action": "find", "query": query})
			return err
		})
		s.wall = append(s.wall, took...)
		return err
	}
	err = find(&first, queries[0])
	for i := 0; i < 2*c.runs*len(queries) && err == nil; i++ {
		query := queries[i%len(queries)]
		err = errors.Join(find(&warm, query),
			shell.run(command(home, dir, c.smol, "codemap", "find", query), ""),
			grep.run(command(home, dir, "git", "grep", "timeout"), ""))
	}
	if err != nil {
		return err
	}
	first.beside(name, "first find, which builds the index", "git grep", grep)
	warm.beside(name, "warm find through MCP", "git grep", grep)
	shell.beside(name, "smol codemap find", "git grep", grep)
	return nil
}
