package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	hosts "smol/install"
	"smol/internal/config"
	"smol/internal/text"
)

// probeTime is how long a server gets to list its tools.
const probeTime = 10 * time.Second

func (d *doctor) checkHosts(ctx context.Context, setup hosts.Setup, root string) {
	d.section("Hosts")
	installed := false
	for _, host := range hosts.All {
		found := false
		for _, setup.Root = range slices.Compact([]string{"", root}) {
			found = d.checkHost(ctx, host, setup) || found
		}
		if installed = installed || found; !found && host.Present(d.env) {
			d.note("%s does not have smol: run smol install %s", host.Title, host.Name)
		}
	}
	if !installed {
		d.note("no known host has smol: run smol install, or smol install --print for another host")
	}
}

// checkHost reports whether there was anything to check.
func (d *doctor) checkHost(ctx context.Context, host hosts.Host, setup hosts.Setup) bool {
	entry, err := host.Entry(setup)
	if err != nil {
		d.fault("%s: %v. Correct the file", host.Title, err)
	}
	if entry == nil {
		return err != nil
	}
	label, remedy := fmt.Sprintf("%s (%s)", host.Title, d.env.Tilde(entry.File)), entry.Remedy
	theirs := d.env
	theirs.Vars = entry.Vars
	switch {
	case entry.Foreign:
		d.note("%s names another program, %s, which was not started: run %s", label, entry.Command[0], remedy)
		return true
	case entry.Disabled:
		d.note("%s has smol turned off: turn it on there", label)
		return true
	}
	began := time.Now()
	if tools, err := probe(ctx, theirs, entry.Command); err != nil {
		d.fault("%s cannot start %s: %v. Run %s", label, d.env.Tilde(entry.Command[0]), err, remedy)
	} else {
		d.fine("%s: %s lists %s in %d ms", label, d.env.Tilde(entry.Command[0]), text.Count(tools, "tool"), time.Since(began).Milliseconds())
	}
	if len(entry.Stale) > 0 {
		d.fault("%s: %s missing or out of date, such as %s. Run %s",
			host.Title, text.Count(len(entry.Stale), "file"), d.env.Tilde(entry.Stale[0]), remedy)
	}
	for _, note := range entry.Notes {
		d.note("%s", note)
	}
	d.compare(host, theirs)
	return true
}

// compare reports what the server would miss in the environment that a host gives it.
func (d *doctor) compare(host hosts.Host, theirs config.Env) {
	if theirs.Data() != d.env.Data() {
		d.note("%s keeps its data in %s instead: set SMOL_HOME alike in its entry and your shell", host.Title, d.env.Tilde(theirs.Data()))
	}
	for _, k := range searchKeys {
		ours, _ := k.lookup(d.env, k.name) // checkKeys has reported any error
		switch key, _ := k.lookup(theirs, k.name); {
		case key.Value == "" && ours.Value != "":
			d.fault("%s does not pass %s on to servers: put it in %s", host.Title, k.name, d.env.Tilde(theirs.Data(".env")))
		case key.Source != ours.Source:
			d.fine("%s takes %s from %s", host.Title, k.name, d.env.Tilde(key.Source))
		}
	}
}

// probe starts a server with exactly env's variables, and counts its tools.
func probe(ctx context.Context, env config.Env, argv []string) (int, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, probeTime, fmt.Errorf("it did not answer in %v", probeTime))
	defer cancel()
	c := stdioClient(env.Dir, env.Environ(slices.Collect(maps.Keys(env.Vars))...), argv...)
	defer c.Close()
	if _, err := greet(ctx, c); err != nil {
		return 0, fmt.Errorf("%s", strings.TrimPrefix(err.Error(), "failed to start command: "))
	}
	list, err := c.ListTools(ctx, mcp.ListToolsRequest{})
	if err != nil {
		return 0, err
	}
	return len(list.Tools), nil
}
