// Package rpc lets another program drive a session: requests come in as JSON
// lines, and responses and events go out as JSON lines.
package rpc

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"smol/agent"
)

// maxLine is the size of the largest request, in bytes.
const maxLine = 16 << 20

type request struct {
	ID   json.RawMessage `json:"id"`
	Type string          `json:"type"`
	Text string          `json:"text"`

	Approval string         `json:"approval"`
	Decision agent.Decision `json:"decision"`
}

type response struct {
	Type  string          `json:"type"`
	ID    json.RawMessage `json:"id,omitempty"`
	Error string          `json:"error,omitempty"`
	Data  any             `json:"data,omitempty"`
}

// Serve answers requests in order until in ends. It then lets the work finish,
// refusing approvals that nobody is left to give, and closes the session.
func Serve(ctx context.Context, s *agent.Session, in io.Reader, out io.Writer) error {
	var mu sync.Mutex
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	send := func(v any) {
		mu.Lock()
		defer mu.Unlock()
		if encoder.Encode(v) != nil {
			s.Abort() // the client is gone
		}
	}
	var streaming sync.WaitGroup
	defer streaming.Wait()
	events := s.Watch(context.WithoutCancel(ctx))
	for _, event := range <-events { // the conversation so far comes before any response
		send(event)
	}
	streaming.Go(func() {
		for batch := range events {
			for _, event := range batch {
				send(event)
			}
		}
	})
	ended := make(chan error, 1)
	go func() { // a read cannot be cancelled
		lines := bufio.NewScanner(in)
		lines.Buffer(nil, maxLine)
		for lines.Scan() {
			if line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF"))); len(line) > 0 {
				send(respond(ctx, s, line))
			}
		}
		drain(ctx, s)
		ended <- lines.Err()
	}()
	select {
	case err := <-ended:
		if errors.Is(err, bufio.ErrTooLong) {
			err = fmt.Errorf("a request is over %d MB", maxLine>>20)
		}
		return errors.Join(err, s.Close())
	case <-ctx.Done():
		return s.Close()
	}
}

// drain waits for the work to end, and refuses its approvals.
func drain(ctx context.Context, s *agent.Session) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		for range s.Watch(ctx) {
			for _, approval := range s.State().Approvals {
				_ = s.Answer(approval.ID, agent.Deny, "nobody is there to approve it") // It fails for one that was just withdrawn.
			}
		}
	}()
	_ = s.Wait(ctx) // The done event has said how the work ended.
}

func respond(ctx context.Context, s *agent.Session, line []byte) response {
	var r request
	var data any
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&r)
	if err == nil && decoder.InputOffset() < int64(len(line)) {
		err = errors.New("a line holds one request and no more; none of it was carried out")
	}
	if err == nil {
		data, err = handle(ctx, s, r)
	}
	if err != nil {
		return response{Type: "response", ID: r.ID, Error: err.Error()}
	}
	return response{Type: "response", ID: r.ID, Data: data}
}

func handle(ctx context.Context, s *agent.Session, r request) (any, error) {
	switch r.Type {
	case "prompt":
		return nil, s.Prompt(r.Text, agent.FollowUp)
	case "steer":
		return nil, s.Prompt(r.Text, agent.Steer)
	case "command":
		if r.Text == "" || r.Text[0] != '/' && r.Text[0] != '!' {
			return nil, errors.New("a command has / or ! in front")
		}
		return s.Send(ctx, r.Text, agent.FollowUp)
	case "abort":
		return append([]string{}, s.Abort()...), nil
	case "answer":
		return nil, s.Answer(r.Approval, r.Decision, r.Text)
	case "state":
		return s.State(), nil
	case "commands":
		return s.Commands(ctx), nil
	case "sessions":
		return s.Sessions(ctx, r.Text)
	case "resource":
		return s.Resource(ctx, r.Text)
	}
	return nil, fmt.Errorf("the type %q is unknown; use prompt, steer, command, abort, answer, state, commands, sessions or resource", r.Type)
}
