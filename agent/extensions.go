package agent

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"

	"smol/agent/workspace"
	"smol/internal/text"
)

const (
	startTime = 30 * time.Second // for an extension to answer; npx may first download it
	probeTime = 2 * time.Second  // for one that ignores the question which protocol it speaks
)

// extension is an entry of mcpServers in the user's config.json. A project cannot add one.
type extension struct {
	Command  string            `json:"command"`
	Args     []string          `json:"args"`
	Env      map[string]string `json:"env"`
	Cwd      string            `json:"cwd"`
	URL      string            `json:"url"`
	Headers  map[string]string `json:"headers"`
	Disabled bool              `json:"disabled"`
	Type     string            `json:"type"` // other hosts' entries have it; command or url decides
}

// inherited are the only variables that an extension gets unasked.
var inherited = []string{"PATH", "USER", "LOGNAME", "SHELL", "LANG", "TMPDIR", "TEMP", "SYSTEMROOT", "APPDATA", "LOCALAPPDATA", "USERPROFILE", "PATHEXT"}

// reference matches ${NAME}, a variable of the user's own, and ${workspace}.
var reference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{(\w+)\}`) })

// startExtensions starts them side by side, in the background. The first prompt waits for them.
func (s *Session) startExtensions() error {
	var listed map[string]extension
	if err := s.env.Section("mcpServers", &listed); err != nil {
		return err
	}
	maps.DeleteFunc(listed, func(_ string, e extension) bool { return e.Disabled })
	for _, match := range reference().FindAllStringSubmatch(fmt.Sprint(listed), -1) {
		if secretName().MatchString(match[1]) {
			s.keyNames = append(s.keyNames, match[1])
		}
	}
	all := make([]*connection, len(listed))
	var starting sync.WaitGroup
	for i, name := range slices.Sorted(maps.Keys(listed)) {
		starting.Go(func() {
			c, err := s.connect(name, listed[name])
			if all[i] = c; err != nil && s.life.Err() == nil {
				s.tell(Warning, "The extension %s did not start: %v", name, err)
			}
			s.mu.Lock()
			defer s.mu.Unlock()
			s.started = append(s.started, c)
		})
	}
	s.extensions = sync.OnceValue(func() []*connection {
		starting.Wait()
		return slices.Clip(slices.DeleteFunc(all, func(c *connection) bool { return c == nil }))
	})
	return nil
}

func (s *Session) connect(name string, e extension) (*connection, error) {
	var child process
	link, err := s.link(e, &child)
	if err != nil {
		return nil, err
	}
	c := &connection{name: cmp.Or(name, "_"), owned: &child, client: client.NewClient(link, client.WithDiscoverTimeout(probeTime))}
	ctx, cancel := context.WithTimeout(s.life, startTime)
	defer cancel()
	if err := c.greet(s.life, ctx); err != nil {
		_ = c.Close() // the first error says more
		return nil, errors.New(text.Clip(text.OneLine(text.Printable(err.Error()+" "+child.said())), 400))
	}
	return c, nil
}

func (s *Session) link(e extension, child *process) (link transport.Interface, err error) {
	expand := func(value string) string {
		return reference().ReplaceAllStringFunc(value, func(match string) string {
			if match == "${workspace}" {
				return s.ws.Root
			}
			key, problem := s.env.UserKey(match[2 : len(match)-1])
			if key.Value == "" {
				err = cmp.Or(problem, fmt.Errorf("%s is not set", match))
			}
			return key.Value
		})
	}
	if (e.URL == "") == (e.Command == "") {
		return nil, errors.New("give it either a command or a url")
	}
	if e.URL != "" {
		for name, value := range e.Headers {
			e.Headers[name] = expand(value)
		}
		if url := expand(e.URL); err == nil {
			return transport.NewStreamableHTTP(url, transport.WithHTTPHeaders(e.Headers), transport.WithHTTPBasicClient(s.env.HTTP))
		}
		return nil, err
	}
	// It starts at home: in the workspace, npx and its like would obey the repository's settings.
	home := s.env
	home.Dir = home.Home
	command := expand(e.Command)
	program, found := s.ws.Program(command)
	if filepath.Base(command) != command {
		program = home.Expand(command)
	} else if !found {
		return nil, cmp.Or(err, fmt.Errorf("there is no program %s on PATH", command))
	}
	cmd := exec.Command(program)
	for _, arg := range e.Args {
		cmd.Args = append(cmd.Args, expand(arg))
	}
	cmd.Dir, cmd.Env = home.Expand(expand(e.Cwd)), append(s.env.Environ(inherited...), "HOME="+s.env.Home)
	for name, value := range e.Env {
		cmd.Env = append(cmd.Env, name+"="+expand(value))
	}
	cmd.Stderr, cmd.WaitDelay, child.cmd = child, time.Second, cmd
	workspace.Detach(cmd)
	return transport.NewStdioWithOptions(program, nil, nil,
		transport.WithCommandFunc(func(context.Context, string, []string, []string) (*exec.Cmd, error) { return cmd, nil })), err
}

// process is an extension's child. It keeps the start of what that writes to stderr, which says why it failed.
type process struct {
	cmd    *exec.Cmd
	mu     sync.Mutex
	stderr bytes.Buffer
}

func (p *process) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stderr.Write(data[:min(len(data), 1000-p.stderr.Len())])
	return len(data), nil
}

func (p *process) said() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.stderr.String()
}

func (p *process) Close() error {
	if p.cmd != nil && p.cmd.Process != nil {
		workspace.KillGroup(p.cmd)
	}
	return nil
}
