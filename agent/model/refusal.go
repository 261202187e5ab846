package model

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"smol/internal/has"
)

// A refusal is a provider's answer that is no reply: an error status, an error inside a stream, or a bad ending.
type refusal struct {
	kind       refusalKind
	status     int // 0 if there is none
	message    string
	body       string // all that the provider said, with its codes
	retryAfter *time.Duration
}

type refusalKind int

const (
	permanent refusalKind = iota
	transient             // the provider is busy or down
	glitch                // the model wrote something unusable; each new try is paid for
	overflow              // the request does not fit the window
)

func (r *refusal) Error() string { return r.message }

func (r *refusal) says(phrases ...string) bool { return mentions(r.body, phrases...) }

// What the providers say, in lower case.
var (
	overflowPhrases = []string{
		"context size", "context length", "context_length", "context window", "request_too_large",
		"prompt is too long", "prompt too long", "prompt exceeds max length", "input is too long",
		"maximum prompt length", "reduce the length of the messages", "model token limit",
		"exceeds the maximum number of tokens", "maximum allowed input length", "range of input length",
	}
	busyPhrases = []string{
		"rate_limit", "rate limit", "overloaded", "server_error", "api_error", "unavailable", "timeout", "upstream",
	}
	spentPhrases = []string{"insufficient_quota", "usagelimiterror"}
)

func newRefusal(status int, header http.Header, body string) *refusal {
	doc := gjson.Parse(body)
	message := firstOf(doc, "error.message", "0.error.message", "message", "error", "detail").String()
	if cause := firstOf(doc, "error.metadata.raw", "metadata.raw"); cause.Exists() { // from behind OpenRouter
		message += ": " + cause.String()
	}
	r := &refusal{status: status, body: body, message: cmp.Or(message, strings.TrimSpace(body), "no reason given")}
	if status != 0 {
		r.message = fmt.Sprintf("%d %s: %s", status, http.StatusText(status), r.message)
	}
	if seconds, err := strconv.ParseFloat(header.Get("Retry-After"), 64); err == nil {
		r.retryAfter = new(time.Duration(min(seconds, 1e6) * float64(time.Second)))
	}
	r.kind = r.classify()
	return r
}

// refusalInStream reads an error that came after the status 200. OpenRouter and Gemini put the real status in its code.
func refusalInStream(report gjson.Result) *refusal {
	status := int(report.Get("code").Int())
	if status < 400 || status > 599 {
		status = 0
	}
	return newRefusal(status, nil, report.String())
}

func (r *refusal) classify() refusalKind {
	switch {
	case r.says(spentPhrases...):
		return permanent
	case r.status == http.StatusTooManyRequests: // even if it speaks of tokens
		return transient
	case r.status == http.StatusRequestEntityTooLarge, r.says(overflowPhrases...):
		return overflow
	case r.status == http.StatusBadRequest && r.body == "": // as Cerebras reports it
		return overflow
	case r.status >= 500, r.status == http.StatusRequestTimeout, r.status == http.StatusConflict:
		return transient
	case r.status == 0 && r.says(busyPhrases...):
		return transient
	}
	return permanent
}

// mentions reports whether s, in lower case, holds one of the phrases.
func mentions(s string, phrases ...string) bool {
	return has.AnyPart(strings.ToLower(s), phrases...)
}
