package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"smol/agent"
	"smol/agent/web"
	"smol/sessions"
)

// runWeb adds the working folder to the running server, or else serves until it is interrupted.
func runWeb(ctx context.Context, opts agent.Options, word string) error {
	port, err := strconv.ParseUint(word, 10, 16)
	if word != "" && (err != nil || port == 0) {
		return fmt.Errorf("--web takes a port from 1 to 65535, not %q", word)
	}
	launch := web.LaunchOf(opts)
	link, err := web.Join(ctx, opts.Env, int(port), launch)
	if err == nil {
		fmt.Printf("smol is already running. Open\n\n  %s\n\n", link)
	}
	if !errors.Is(err, web.ErrNotRunning) {
		return err
	}
	server, err := web.Start(ctx, opts, cmp.Or(int(port), web.DefaultPort), forgetIn(opts.Env))
	if err != nil {
		return err
	}
	if link, err = server.Launch(ctx, launch); err == nil {
		fmt.Printf("Open\n\n  %s\n\nThe link gives a shell on this machine, so keep it to yourself. Ctrl+C stops smol.\n", link)
		<-ctx.Done()
	}
	return errors.Join(err, server.Close())
}

// forgetIn returns what the page's Forget button does: the same as `smol sessions forget ID`.
func forgetIn(env agent.Env) web.Forget {
	return func(ctx context.Context, id string) error {
		archive := sessions.New(env)
		_, err := archive.Forget(ctx, sessions.Selection{Session: id}, false)
		return errors.Join(err, archive.Close())
	}
}
