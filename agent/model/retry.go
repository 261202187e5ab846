package model

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"charm.land/fantasy"

	"smol/agent/history"
	"smol/internal/secrets"
	"smol/internal/text"
)

const (
	attempts  = 7
	firstWait = 250 * time.Millisecond // tripled each time, so that the waits outlast a limit per minute
	maxWait   = 2 * time.Minute
)

// ErrOverflow reports that a request did not fit the context window.
var ErrOverflow = errors.New("the conversation does not fit the context window")

// Ask gets a reply, trying again after rate limits and broken streams. With an
// error, the message holds the text that had arrived and no calls.
func (m *Model) Ask(ctx context.Context, r Request, listen Listener) (history.Message, error) {
	for attempt, backoff := 1, firstWait; ; attempt, backoff = attempt+1, backoff*3 {
		reply, err := m.stream(ctx, r, listen)
		if err == nil && reply.StopReason == history.Failed {
			err = errors.New("the provider cut the reply off, by a filter or a fault")
		}
		if err == nil {
			return reply, nil
		}
		if attempt < attempts && disowned(err) && slices.ContainsFunc(r.Messages, history.Message.Reasons) {
			r.Messages = slices.Clone(r.Messages)
			for i, message := range r.Messages {
				r.Messages[i] = message.WithoutReasoning()
			}
			continue
		}
		wait, again := patience(err, attempt, backoff)
		err = m.explain(err)
		if again && ctx.Err() == nil {
			if listen.Retry != nil {
				listen.Retry(err, wait)
			}
			select {
			case <-time.After(wait):
				continue
			case <-ctx.Done():
				reply.Content = reply.Content[:0]
			}
		}
		reply.StopReason = history.Failed
		if ctx.Err() != nil {
			reply.StopReason, err = history.Aborted, ctx.Err()
		}
		reply.Error = err.Error()
		reply.Content = slices.DeleteFunc(reply.Content, func(b history.Block) bool { return b.Type == history.BlockCall })
		return reply, err
	}
}

// patience says whether err may pass, and how long to wait for that.
func patience(err error, attempt int, backoff time.Duration) (time.Duration, bool) {
	failure, answered := errors.AsType[*fantasy.ProviderError](err)
	_, network := errors.AsType[net.Error](err)
	switch {
	case attempt == attempts, errors.Is(err, errForeign), overflowed(err):
		return 0, false
	case errors.Is(err, syscall.ECONNREFUSED):
		return backoff, attempt < 2 // nothing listens there
	case !answered: // the Responses wire reports a failure inside a stream by its code alone
		return backoff, network && attempt < 4 || errors.Is(err, errStalled) || errors.Is(err, io.ErrUnexpectedEOF) ||
			says(err, "rate_limit_exceeded", "server_error", "overloaded")
	}
	for name, value := range failure.ResponseHeaders {
		if seconds, err := strconv.ParseFloat(value, 64); err == nil && strings.EqualFold(name, "Retry-After") {
			backoff = time.Duration(min(seconds, 1e6) * float64(time.Second))
		}
	}
	return backoff, failure.IsRetryable() && backoff <= maxWait && !strings.Contains(string(failure.ResponseBody), "insufficient_quota")
}

func overflowed(err error) bool {
	failure, answered := errors.AsType[*fantasy.ProviderError](err)
	if answered && failure.StatusCode == http.StatusTooManyRequests {
		return false
	}
	return answered && failure.IsContextTooLarge() || says(err, "context size", "context length", "context window", "prompt is too long", "request_too_large")
}

// disowned reports that a provider refuses earlier reasoning: that may be bound to another
// account, or to a tool list that has changed since, or the server may take none back.
func disowned(err error) bool {
	failure, answered := errors.AsType[*fantasy.ProviderError](err)
	return answered && failure.StatusCode == http.StatusBadRequest && says(err, "signature", "encrypted content", "encrypted_content", "reasoning_content")
}

func says(err error, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(strings.ToLower(err.Error()), phrase) })
}

// explain words an error for the user, without the key that some servers echo.
func (m *Model) explain(err error) error {
	said := text.Clip(text.OneLine(secrets.Redact(err.Error(), m.key)), 500)
	failure, _ := errors.AsType[*fantasy.ProviderError](err)
	switch {
	case overflowed(err):
		return fmt.Errorf("%w of %s: %s", ErrOverflow, m.Ref(), said)
	case failure == nil || failure.StatusCode != http.StatusUnauthorized:
		return fmt.Errorf("%s: %s", m.Ref(), said)
	case m.Provider == Custom:
		return fmt.Errorf("%s: %s. Put the server's key in %s", m.Ref(), said, CustomKey)
	}
	return fmt.Errorf("%s: %s. Check the key, or save another with /login %s", m.Ref(), said, m.Provider)
}
