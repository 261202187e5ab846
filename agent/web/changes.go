package web

import (
	"context"
	"fmt"
	"hash/fnv"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// The server looks for changes rather than subscribing to them: that works alike on every system and
// on network drives, and a large tree cannot use up the user's watches.
const (
	shortestPause = 500 * time.Millisecond
	// pausePerLook makes a pause this many times as long as the look before it, which bounds the cost in a large tree.
	pausePerLook = 20
	longestPause = 15 * time.Second
)

// poll calls look now, and again after each pause, until ctx ends.
func poll(ctx context.Context, look func()) {
	for ctx.Err() == nil {
		start := time.Now()
		look()
		select {
		case <-time.After(min(max(shortestPause, pausePerLook*time.Since(start)), longestPause)):
		case <-ctx.Done():
		}
	}
}

// streamChanges sends a checksum of what the query names, at once and whenever it changes, whoever changed it.
// The query may name the workspace's tree, files by their paths, the saved sessions, and resources of a session's server.
func (s *Server) streamChanges(ctx context.Context, conn *websocket.Conn, query url.Values) error {
	ws, err := s.findWorkspace(query.Get("workspace"))
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancelCause(conn.CloseRead(ctx))
	defer stop(nil)
	var last string
	poll(ctx, func() {
		checksum := fnv.New64a()
		s.describe(ctx, checksum, ws, query)
		if now := fmt.Sprint(checksum.Sum64()); now != last {
			last = now
			if err := wsjson.Write(ctx, conn, now); err != nil {
				stop(err)
			}
		}
	})
	return context.Cause(ctx)
}

// describe writes the present state of what the query names. An error is a state like any other.
func (s *Server) describe(ctx context.Context, w io.Writer, ws *openWorkspace, query url.Values) {
	if query.Has("tree") {
		paths, err := s.listFiles(ws, false)
		fmt.Fprintln(w, paths, err)
	}
	for _, path := range query["file"] {
		if info, err := os.Stat(filepath.Join(ws.root, filepath.FromSlash(path))); err == nil {
			fmt.Fprintln(w, path, info.Size(), info.ModTime().UnixNano(), info.Mode())
		}
	}
	session, err := s.session(query.Get("session"))
	if err != nil {
		return
	}
	if query.Has("list") {
		saved, err := session.Sessions(ctx, "")
		fmt.Fprintln(w, saved, err)
	}
	for _, uri := range query["resource"] {
		text, err := session.Resource(ctx, uri)
		fmt.Fprintln(w, text, err)
	}
}
