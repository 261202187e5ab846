package mcpclient

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"

	"smol/agent/workspace"
	"smol/internal/config"
	"smol/internal/program"
)

// entry is an extension as mcpServers describes it.
type entry struct {
	Command  string            `json:"command"`
	Args     []string          `json:"args"`
	Env      map[string]string `json:"env"`
	Cwd      string            `json:"cwd"`
	URL      string            `json:"url"`
	Headers  map[string]string `json:"headers"`
	Disabled bool              `json:"disabled"`
	Type     string            `json:"type"` // Other hosts' entries have it. Here command or url decides.
}

// inherited are the only variables that an extension gets unasked.
var inherited = []string{
	"PATH", "USER", "LOGNAME", "SHELL", "LANG", "TMPDIR",
	"TEMP", "SYSTEMROOT", "SYSTEMDRIVE", "COMSPEC", "PROGRAMFILES", "APPDATA", "LOCALAPPDATA", "USERPROFILE", "USERNAME", "PATHEXT",
}

// reference matches ${NAME}, a variable of the user's own, and ${workspace}.
var reference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{(\w+)\}`) })

// A launcher turns an entry into a transport.
type launcher struct {
	entry entry
	env   config.Env
	ws    *workspace.Workspace

	child process
	unset error // names a reference that had no value
}

func (l *launcher) transport() (transport.Interface, error) {
	switch {
	case (l.entry.URL == "") == (l.entry.Command == ""):
		return nil, errors.New("give it either a command or a url")
	case l.entry.URL != "":
		return l.overHTTP()
	}
	return l.overStdio()
}

func (l *launcher) overHTTP() (transport.Interface, error) {
	url := l.expand(l.entry.URL)
	headers := map[string]string{}
	for name, value := range l.entry.Headers {
		headers[name] = l.expand(value)
	}
	if l.unset != nil {
		return nil, l.unset
	}
	return transport.NewStreamableHTTP(url, transport.WithHTTPHeaders(headers), transport.WithHTTPBasicClient(l.env.HTTP))
}

// overStdio starts the child in the home folder: in the workspace, npx and its like would obey the repository's settings.
func (l *launcher) overStdio() (transport.Interface, error) {
	home := l.env
	home.Dir = home.Home
	command := l.expand(l.entry.Command)
	path, found := l.ws.Program(command)
	if filepath.Base(command) != command {
		path = home.Expand(command)
	} else if !found {
		return nil, cmp.Or(l.unset, fmt.Errorf("there is no program %s on PATH", command))
	}
	var args []string
	for _, arg := range l.entry.Args {
		args = append(args, l.expand(arg))
	}
	cmd := program.Command(path, args...)
	cmd.Dir = home.Expand(l.expand(l.entry.Cwd))
	cmd.Env = append(l.env.Environ(inherited...), "HOME="+l.env.Home)
	for name, value := range l.entry.Env {
		cmd.Env = append(cmd.Env, name+"="+l.expand(value))
	}
	cmd.Stderr = &l.child
	cmd.WaitDelay = time.Second
	workspace.Detach(cmd)
	l.child.cmd = cmd
	prepared := func(context.Context, string, []string, []string) (*exec.Cmd, error) { return cmd, nil }
	return transport.NewStdioWithOptions(path, nil, nil, transport.WithCommandFunc(prepared)), l.unset
}

func (l *launcher) expand(value string) string {
	return reference().ReplaceAllStringFunc(value, func(match string) string {
		name := reference().FindStringSubmatch(match)[1]
		if name == "workspace" {
			return l.ws.Root
		}
		key, err := l.env.UserKey(name)
		if key.Value == "" {
			l.unset = cmp.Or(err, fmt.Errorf("%s is not set", match))
		}
		return key.Value
	})
}

// maxComplaint is how many bytes of a child's stderr are kept. The start says why it failed.
const maxComplaint = 1000

// process is an extension's child.
type process struct {
	cmd    *exec.Cmd
	mu     sync.Mutex
	stderr bytes.Buffer
}

func (p *process) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stderr.Write(data[:min(len(data), maxComplaint-p.stderr.Len())])
	return len(data), nil
}

func (p *process) complaint() string {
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
