package install

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"smol/internal/config"
	"smol/internal/mcpclient"
	"smol/internal/text"
)

// probeTime is how long a server gets to list its tools, and a host to print its version.
const probeTime = 10 * time.Second

// checkHosts looks at each host's settings for the user, and for the project at root if there is one.
func (d *doctor) checkHosts(ctx context.Context, root string) {
	d.section = "Hosts"
	var installed []Host
	for _, h := range All {
		forUser := d.checkHost(ctx, h, "")
		forProject := root != "" && d.checkHost(ctx, h, root)
		if forUser || forProject {
			installed = append(installed, h)
		} else if h.Present(d.env) {
			d.add(Note, "%s does not have smol: run smol install %s", h.Title, h.Name)
		}
	}
	if installed == nil {
		d.add(Note, "no known host has smol: run smol install, or smol install --print for another host")
	}
	d.checkVersions(ctx, installed)
}

// checkHost reports whether there was anything to check.
func (d *doctor) checkHost(ctx context.Context, h Host, root string) bool {
	found, err := h.installation(Setup{Env: d.env, Root: root, Program: d.setup.Program})
	if err != nil {
		d.add(Fault, "%s: %v. Correct the file", h.Title, err)
	}
	if found == nil {
		return err != nil
	}
	label := fmt.Sprintf("%s (%s)", h.Title, d.env.Tilde(found.file))
	switch {
	case found.foreign:
		d.add(Note, "%s names another program, %s, which was not started: run %s", label, found.command[0], found.remedy)
		return true
	case found.disabled:
		d.add(Note, "%s has smol turned off: turn it on there", label)
		return true
	case root == "":
		d.hookFiles[h.Name] = found.hookFile
	}

	underHost := d.env
	underHost.Vars = found.vars
	program := d.env.Tilde(found.command[0])
	began := time.Now()
	if tools, err := countTools(ctx, underHost, found.command); err != nil {
		d.add(Fault, "%s cannot start %s: %v. Run %s", label, program, err, found.remedy)
	} else {
		d.add(Fine, "%s: %s lists %s in %d ms", label, program, text.Count(tools, "tool"), time.Since(began).Milliseconds())
	}
	if len(found.stale) > 0 {
		d.add(Fault, "%s: %s missing or out of date, such as %s. Run %s",
			h.Title, text.Count(len(found.stale), "file"), d.env.Tilde(found.stale[0]), found.remedy)
	}
	for _, note := range found.notes {
		d.add(Note, "%s", note)
	}
	d.checkEnvironment(h, underHost)
	return true
}

// checkEnvironment reports what the server would miss in the environment that a host gives it.
func (d *doctor) checkEnvironment(h Host, underHost config.Env) {
	if underHost.Data() != d.env.Data() {
		d.add(Note, "%s keeps its data in %s instead: set SMOL_HOME alike in its entry and your shell", h.Title, d.env.Tilde(underHost.Data()))
	}
	for _, k := range config.SearchKeys {
		inShell, _ := k.Lookup(d.env, k.Name) // checkKeys has reported any error
		inHost, _ := k.Lookup(underHost, k.Name)
		switch {
		case inHost.Value == "" && inShell.Value != "":
			d.add(Fault, "%s does not pass %s on to servers: put it in %s", h.Title, k.Name, d.env.Tilde(underHost.Data(".env")))
		case inHost.Source != inShell.Source:
			d.add(Fine, "%s takes %s from %s", h.Title, k.Name, d.env.Tilde(inHost.Source))
		}
	}
}

// countTools starts a server with exactly env's variables, and asks it for its tools.
func countTools(ctx context.Context, env config.Env, argv []string) (int, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, probeTime, fmt.Errorf("it did not answer in %v", probeTime))
	defer cancel()
	c := mcpclient.Stdio(env.Dir, allVariables(env), argv...)
	defer c.Close()
	if _, err := mcpclient.Initialize(ctx, ctx, c, "smol"); err != nil {
		return 0, errors.New(strings.TrimPrefix(err.Error(), "failed to start command: "))
	}
	list, err := c.ListTools(ctx, mcp.ListToolsRequest{})
	if err != nil {
		return 0, err
	}
	return len(list.Tools), nil
}

func allVariables(env config.Env) []string {
	return env.Environ(slices.Collect(maps.Keys(env.Vars))...)
}
