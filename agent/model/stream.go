package model

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/tidwall/gjson"

	"smol/agent/history"
)

// maxSilence is how long a model may send nothing. A local one reads a long prompt for minutes.
const maxSilence = 10 * time.Minute

var (
	errSilent     = errors.New("the model fell silent")
	errIncomplete = errors.New("the reply broke off")
	errWebPage    = errors.New("the server sent a web page and no reply; check its URL, which usually ends in /v1")
)

// Listener hears a reply as it arrives.
type Listener struct {
	Text, Reasoning func(delta string)
	// Retry says that what arrived so far is void, and that the request will be made again.
	Retry func(cause error, wait time.Duration)
}

// stream makes one request. With an error it returns what had arrived.
func (m *Model) stream(ctx context.Context, q query, listen Listener) (history.Message, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(maxSilence, func() { cancel(errSilent) })
	defer silence.Stop()

	w := wires[m.api]
	d := &draft{listen: listen}
	read := w.reader(d)
	response, err := w.send(ctx, m, q)
	if err == nil {
		defer response.Body.Close()
		err = eachEvent(response.Body, func(event gjson.Result) {
			silence.Reset(maxSilence)
			read(event)
		})
	}
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	reply := d.message(m, q)
	if err == nil {
		reply.StopReason, err = d.outcome(m, q, reply)
	}
	return reply, err
}

// eachEvent passes on the JSON of each server-sent event, up to the first that reports an error.
// The SDKs' typed streams are too strict for gateways: they need events to be named, and take "error": null for one.
func eachEvent(body io.Reader, do func(event gjson.Result)) error {
	handle := func(data []byte) error {
		event := gjson.ParseBytes(data)
		if err := errorIn(event); err != nil {
			return err
		}
		do(event)
		return nil
	}
	buffered := bufio.NewReader(body)
	switch start, _ := buffered.Peek(1); string(start) {
	case "<":
		return errWebPage
	case "{": // a server that does not stream
		data, err := io.ReadAll(io.LimitReader(buffered, maxDocument))
		if err != nil {
			return err
		}
		return handle(data)
	}
	ended := io.MultiReader(buffered, strings.NewReader("\n\n")) // some servers do not end their last event
	events := ssestream.NewDecoder(&http.Response{Body: io.NopCloser(ended)})
	for events.Next() {
		data := events.Event().Data
		if bytes.HasPrefix(data, []byte("[DONE]")) {
			return nil
		}
		if !gjson.ValidBytes(data) {
			if bytes.HasPrefix(data, []byte("{")) {
				return errIncomplete
			}
			continue // a gateway's sign of life
		}
		if err := handle(data); err != nil {
			return err
		}
	}
	return events.Err()
}

// errorIn returns the error that an event reports, on any wire.
func errorIn(event gjson.Result) error {
	found := firstOf(event, "error", "response.error", "choices.0.error")
	if !found.Exists() && (event.Get("type").Str == "error" || event.Get("object").Str == "error") {
		found = event
	}
	if found.String() == "" {
		return nil
	}
	return refusalInStream(found)
}
