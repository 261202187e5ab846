package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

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

// call times one call of the code map through a server.
func (s *series) call(server *stdioServer, args arguments) error {
	took, err := repeat(1, func(int) error {
		_, err := server.call("smol_codemap", args)
		return err
	})
	s.wall = append(s.wall, took...)
	return err
}

// A timedProject is a copy of a project, with a home of its own.
type timedProject struct {
	*codemapBench
	name, home, dir string
	sources         []string
	withCodegraph   bool
}

func (p *timedProject) smolCommand(args ...string) *exec.Cmd {
	return command(p.home, p.dir, append([]string{p.smol, "codemap"}, args...)...)
}

// timeProject takes turns between smol and the peers. Cold means with no cache and no map; the files are in the system's cache.
func (c *codemapBench) timeProject(name, dir string, withCodegraph bool) error {
	// A file that is younger than two seconds is hashed on every run, which no project's files all are.
	time.Sleep(2500 * time.Millisecond)
	home, err := c.folder()
	if err != nil {
		return err
	}
	sources, err := c.listSources(home, dir)
	if err != nil {
		return err
	}
	p := &timedProject{c, fmt.Sprintf("%s (%d files of code)", name, len(sources)), home, dir, sources, withCodegraph}
	if err := p.timeCold(); err != nil {
		return err
	}
	server, err := spawn(command(home, dir, c.smol, "serve"))
	if err != nil {
		return err
	}
	defer server.close()
	if err := p.timeFind(server); err != nil {
		return err
	}
	return p.timeRefs(server)
}

// setAside moves folders away, and does not remove them: ext4 is slow to create files for some seconds after many were deleted.
func (p *timedProject) setAside(folders ...string) error {
	aside, err := p.folder()
	for n, folder := range folders {
		if failure := os.Rename(folder, filepath.Join(aside, strconv.Itoa(n))); !errors.Is(failure, os.ErrNotExist) {
			err = errors.Join(err, failure)
		}
	}
	return err
}

func (p *timedProject) timeCold() error {
	list, cache := filepath.Join(p.home, "list"), filepath.Join(p.home, ".smol")
	if err := os.WriteFile(list, []byte(strings.Join(p.sources, "\n")+"\n"), 0o600); err != nil {
		return err
	}
	var firstFind, cold, update, ctags, peerCold, peerUpdate series
	for i := range p.runs {
		// errors.Join is given the steps in order.
		err := errors.Join(
			p.setAside(cache, filepath.Join(p.dir, ".smol"), filepath.Join(p.dir, ".codegraph")),
			firstFind.run(p.smolCommand("find", "timeout"), ""),
			p.setAside(cache),
			cold.run(p.smolCommand("init"), "Mapped"))
		if p.ctags != "" {
			tags := filepath.Join(p.home, "tags"+strconv.Itoa(i))
			cmd := command(p.home, p.dir, p.ctags, "--options=NONE", "--fields=+nS", "--sort=no", "-L", list, "-f", tags)
			err = errors.Join(err, ctags.run(cmd, ""))
		}
		if p.withCodegraph {
			err = errors.Join(err, peerCold.run(p.codegraphCommand(p.home, p.dir, "init"), ""))
		}
		edited := p.sources[len(p.sources)*(i+1)/(p.runs+1)]
		err = errors.Join(err, appendLine(filepath.Join(p.dir, edited)), update.run(p.smolCommand("update"), " 1 modified"))
		if p.withCodegraph {
			err = errors.Join(err, peerUpdate.run(p.codegraphCommand(p.home, p.dir, "sync"), ""))
		}
		if err != nil {
			return err
		}
	}
	cold.beside(p.name, "cold init", "ctags", ctags)
	update.beside(p.name, "update after one edit", "ctags", ctags)
	firstFind.beside(p.name, "first find, which builds the index", "ctags", ctags)
	if p.withCodegraph {
		cold.beside(p.name, "cold init", "codegraph init", peerCold)
		update.beside(p.name, "update after one edit", "codegraph sync", peerUpdate)
	}
	return nil
}

// listSources returns the files that smol scans for symbols. Ctags gets only those; smol also hashes the rest.
func (c *codemapBench) listSources(home, dir string) ([]string, error) {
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

// appendLine makes the smallest edit to a file.
func appendLine(file string) error {
	content, err := os.ReadFile(file)
	return errors.Join(err, os.WriteFile(file, append(content, '\n'), 0o600))
}
