// Package tools defines the seven tools: their arguments, their calls and the
// wording of their replies. The work is done by packages that know nothing of
// models, and the protocol is the business of package mcp.
package tools

import (
	"context"
	"errors"
	"net/url"

	"smol/internal/config"
	"smol/internal/project"
	"smol/sessions"
)

// Tools is the seven tools of one server. Making it opens nothing.
type Tools struct {
	List []Tool

	env     config.Env
	finder  projectFinder
	archive *sessions.Archive
}

// New returns the tools for a project's folder, or for the project around the
// working folder if that is empty.
func New(env config.Env, folder string) *Tools {
	t := &Tools{env: env, finder: projectFinder{project.NewFinder(env, folder)}}
	if p, err := t.finder.Resolve(""); err == nil && folder != "" {
		t.env.Dir = p.Root // keys are looked for from there
	}
	t.archive = sessions.New(t.env)
	t.List = []Tool{t.webSearch(), t.memory(), t.skillManage(), t.sessionSearch(), t.codemap(), t.wiki(), t.plan()}
	return t
}

// Project returns the project that the tools were started for.
func (t *Tools) Project() (project.Project, error) { return t.finder.Resolve("") }

// Close releases whatever the tools opened.
func (t *Tools) Close() error {
	var errs []error
	for _, tool := range t.List {
		if tool.Close != nil {
			errs = append(errs, tool.Close())
		}
	}
	return errors.Join(errs...)
}

// Tool is one tool, as a model sees it and as the server runs it.
type Tool struct {
	Name        string
	Description string
	Params      []Param
	Example     string // a valid call as JSON, shown in help and after a wrong key

	ReadOnly, Idempotent, OpenWorld bool
	// ReadActions are the values of the argument "action" with which a tool that can write only reads.
	// A client's read-only mode allows them, so such a call must change nothing, whatever its other arguments.
	ReadActions []string

	Call      Handler
	Resources []Resource // the tool's data, for programs

	// Start does background work until it is finished or ctx ends. The server
	// runs it in a goroutine once the handshake is answered, if it stays that long.
	Start func(ctx context.Context)
	Close func() error
}

// Resource is data that a program reads whole.
type Resource struct {
	URI         string // or a URI template
	Description string
	Markdown    bool // Read returns a string; otherwise its result is sent as JSON
	// Read gets the values of the template's variables.
	Read func(ctx context.Context, vars url.Values) (any, error)
}

// Caller is what the host said about a call.
type Caller struct {
	Host     string                // the name that the host gives itself
	Session  string                // the asking session's id, if the host names it
	CallID   string                // the call's id in the host's transcript, if the host names it
	Progress func(done, total int) // nil unless the host wants progress
}

type callerKey struct{}

// WithCaller attaches c to the context of a call.
func WithCaller(ctx context.Context, c Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, c)
}

func callerOf(ctx context.Context) Caller {
	c, _ := ctx.Value(callerKey{}).(Caller)
	return c
}
