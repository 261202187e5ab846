package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"smol/codemap/outline"
)

// codemapBench times the code map beside Universal Ctags, codegraph and git grep, and scores its ranking and its refs.
type codemapBench struct {
	*bench
	smol, ctags, codegraph string
	runs                   int
}

func codemapSuite(flags *flag.FlagSet) func(*bench) error {
	tree := flags.String("tree", "", "a large source `folder` (default: Go's own source), or none")
	repos := flags.String("repos", "", "mid-size git `repositories`, separated by commas, for speed and ranking")
	codegraph := flags.String("codegraph", "", "the codegraph `program` from npm; left out if empty")
	goRepos := flags.String("refs", "", "Go `modules`, separated by commas, in which to judge refs against go/types")
	truthFile := flags.String("truth", "", "a JSON `file` to take in place of go/types, for one repository in another language")
	runs := flags.Int("runs", 5, "runs of each measurement; 0 only scores")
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
		repositories := commaList(*repos)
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
		if err := c.scoreRefs(commaList(*goRepos), *truthFile); err != nil {
			return err
		}
		return c.scoreRanking(repositories, *peerQueries)
	}
}

func commaList(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' })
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
	absolute, err := filepath.Abs(repo)
	if err == nil {
		_, err = c.git(dir, "clone", "-q", "--shared", absolute, ".")
	}
	return dir, err
}

func (c *codemapBench) codegraphCommand(home, dir string, args ...string) *exec.Cmd {
	cmd := command(home, dir, append([]string{c.codegraph}, args...)...)
	cmd.Env = append(cmd.Env, "DO_NOT_TRACK=1", "CODEGRAPH_TELEMETRY=0", "CODEGRAPH_NO_UPDATE_CHECK=1", "CODEGRAPH_NO_DAEMON=1")
	return cmd
}

// isCode reports whether smol scans a file for symbols, Markdown and HTML aside.
func isCode(file string) bool {
	language := outline.Language(file)
	return language != "" && language != "Markdown" && language != "HTML"
}
