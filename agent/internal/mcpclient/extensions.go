package mcpclient

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/client"

	"smol/agent/internal/tool"
	"smol/agent/workspace"
	"smol/internal/config"
	"smol/internal/secrets"
	"smol/internal/text"
)

const (
	startTimeout = 30 * time.Second // for an extension to answer; npx may first download it
	probeTimeout = 2 * time.Second  // for one that ignores the question which protocol it speaks
	maxToolName  = 64               // the longest that every provider takes
)

// Extensions are the MCP servers in the user's config.json. A project cannot add one.
type Extensions struct {
	// KeyNames are the variables from which the extensions take their keys.
	KeyNames []string

	starting sync.WaitGroup
	mu       sync.Mutex
	slots    []*Connection // in the order of their names; nil for one that has not started
}

// StartExtensions starts the extensions side by side in the background, for as long as life lasts.
func StartExtensions(life context.Context, env config.Env, ws *workspace.Workspace, warn func(string, ...any)) (*Extensions, error) {
	var entries map[string]entry
	if err := env.Section("mcpServers", &entries); err != nil {
		return nil, err
	}
	maps.DeleteFunc(entries, func(_ string, e entry) bool { return e.Disabled })
	x := &Extensions{slots: make([]*Connection, len(entries))}
	for _, match := range reference().FindAllStringSubmatch(fmt.Sprint(entries), -1) {
		if secrets.IsName(match[1]) {
			x.KeyNames = append(x.KeyNames, match[1])
		}
	}
	for i, name := range slices.Sorted(maps.Keys(entries)) {
		x.starting.Go(func() {
			connection, err := connect(life, name, &launcher{entry: entries[name], env: env, ws: ws})
			if err != nil && life.Err() == nil {
				warn("The extension %s did not start: %v", name, err)
			}
			x.mu.Lock()
			defer x.mu.Unlock()
			x.slots[i] = connection
		})
	}
	return x, nil
}

func connect(life context.Context, name string, l *launcher) (*Connection, error) {
	link, err := l.transport()
	if err != nil {
		return nil, err
	}
	c := &Connection{Name: name, owned: &l.child, client: client.NewClient(link, client.WithDiscoverTimeout(probeTimeout))}
	ctx, cancel := context.WithTimeout(life, startTimeout)
	defer cancel()
	if err := c.initialize(life, ctx); err != nil {
		_ = c.close() // The first error says more.
		cause := text.Printable(err.Error() + " " + l.child.complaint())
		return nil, errors.New(text.Clip(text.OneLine(cause), 400))
	}
	return c, nil
}

// Started returns the extensions that have started so far.
func (x *Extensions) Started() []*Connection {
	x.mu.Lock()
	defer x.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(x.slots), func(c *Connection) bool { return c == nil })
}

// Wait waits until each extension has started or failed, and returns those that started.
func (x *Extensions) Wait() []*Connection {
	x.starting.Wait()
	return x.Started()
}

// notInToolName matches the characters that some provider refuses in a tool's name.
var notInToolName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^\w-]`) })

// Tools waits for the extensions, and returns their tools for the conversation with that id.
func (x *Extensions) Tools(session string) (tools []tool.Tool) {
	for _, c := range x.Wait() {
		for _, remote := range c.tools {
			converted := c.convert(remote, session)
			converted.Origin, converted.Server = tool.Extension, c.Name
			name := notInToolName().ReplaceAllString(c.Name+"_"+remote.Name, "_")
			converted.Name = name[:min(len(name), maxToolName)]
			tools = append(tools, converted)
		}
	}
	return tools
}

// Close stops the extensions.
func (x *Extensions) Close() error {
	var failures []error
	for _, c := range x.Wait() {
		failures = append(failures, c.close())
	}
	return errors.Join(failures...)
}
