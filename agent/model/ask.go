package model

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"syscall"
	"time"

	"smol/agent/history"
	"smol/internal/secrets"
	"smol/internal/text"
)

const (
	maxAttempts = 7
	firstWait   = 250 * time.Millisecond // tripled each time, so that the waits outlast a limit per minute
	maxWait     = 2 * time.Minute
)

// ErrOverflow reports that a request did not fit the context window.
var ErrOverflow = errors.New("the conversation does not fit the context window")

// Ask gets a finished reply, or one that ended at the output limit. It tries again after
// rate limits and broken streams. With an error, the message holds the text that had arrived and no calls.
func (m *Model) Ask(ctx context.Context, r Request, listen Listener) (history.Message, error) {
	if listen.Retry == nil {
		listen.Retry = func(error, time.Duration) {}
	}
	r.Thinking = m.Level(r.Thinking)
	backoff := firstWait
	for attempt := 1; ; attempt++ {
		q := m.query(r)
		reply, err := m.stream(ctx, q, listen)
		if err == nil {
			return reply, nil
		}
		if attempt == maxAttempts || ctx.Err() != nil {
			return failed(ctx, reply, m.explain(err))
		}
		if changed, notice := m.adapt(q, err); changed && len(reply.Content) == 0 {
			if notice != "" {
				listen.Retry(fmt.Errorf("%w. %s", m.explain(err), notice), 0)
			}
			continue
		}
		wait, again := retryDelay(err, attempt, backoff)
		if !again {
			return failed(ctx, reply, m.explain(err))
		}
		listen.Retry(m.explain(err), wait)
		select {
		case <-time.After(wait):
			backoff *= 3
		case <-ctx.Done():
			reply.Content = history.Content{} // the listener has discarded it
			return failed(ctx, reply, ctx.Err())
		}
	}
}

// failed marks a reply as unfinished, and drops its calls.
func failed(ctx context.Context, reply history.Message, err error) (history.Message, error) {
	reply.StopReason = history.Failed
	if ctx.Err() != nil {
		reply.StopReason, err = history.Aborted, ctx.Err()
	}
	reply.Error = err.Error()
	reply.Content = slices.DeleteFunc(reply.Content, func(b history.Block) bool { return b.Type == history.BlockCall })
	return reply, err
}

// retryDelay says whether err may pass, and how long to wait for that.
func retryDelay(err error, attempt int, backoff time.Duration) (wait time.Duration, again bool) {
	if r, refused := errors.AsType[*refusal](err); refused {
		if r.retryAfter != nil {
			backoff = *r.retryAfter
		}
		return backoff, backoff <= maxWait && (r.kind == transient || r.kind == glitch && attempt < 3)
	}
	_, network := errors.AsType[net.Error](err)
	switch {
	case errors.Is(err, errRedirect):
		return 0, false
	case errors.Is(err, syscall.ECONNREFUSED): // nothing listens there
		return backoff, attempt < 2
	case errors.Is(err, errSilent), errors.Is(err, errIncomplete), errors.Is(err, io.ErrUnexpectedEOF):
		return backoff, true
	}
	return backoff, (network || mentions(err.Error(), "stream error", "goaway")) && attempt < 4 // those are HTTP/2's
}

// explain words an error for the user, without the key that some servers echo.
func (m *Model) explain(err error) error {
	r, refused := errors.AsType[*refusal](err)
	if wrapped, ok := errors.AsType[*url.Error](err); ok && refused {
		err = wrapped.Err // the URL would add nothing to the model's name
	}
	said := text.Clip(text.OneLine(secrets.Redact(err.Error(), m.key)), 500)
	switch {
	case !refused:
	case r.kind == overflow:
		return fmt.Errorf("%w of %s: %s", ErrOverflow, m.Ref(), said)
	case r.status == http.StatusUnauthorized && m.Provider == Custom:
		return fmt.Errorf("%s: %s. Put the server's key in %s", m.Ref(), said, CustomKey)
	case r.status == http.StatusUnauthorized, r.says("api_key_invalid"):
		return fmt.Errorf("%s: %s. Check the key, or save another with /login %s", m.Ref(), said, m.Provider)
	case r.kind == permanent && r.says("model") && (r.status == http.StatusNotFound || r.says(gonePhrases...)):
		return fmt.Errorf("%s: %s. Choose another with /model, or with --model", m.Ref(), said)
	}
	return fmt.Errorf("%s: %s", m.Ref(), said)
}

var gonePhrases = []string{"not found", "not_found", "not exist", "decommissioned", "not a valid model", "unknown model"}
