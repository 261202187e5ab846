package model

import (
	"context"
	"net/http"

	"github.com/tidwall/gjson"
)

// APIs are the wire formats that work at any URL.
var APIs = []string{"chat", "responses", "anthropic", "gemini"}

// A wire is one provider API.
type wire struct {
	// send makes a streaming request.
	send func(ctx context.Context, m *Model, q query) (*http.Response, error)
	// reader returns a function that adds each event of the stream to d.
	reader func(d *draft) func(event gjson.Result)

	maker                string // the provider that defines it, if its models are what gateways offer on it
	keyHeader, keyPrefix string
	header               http.Header
	listQuery            string // gets the whole list of models on one page
}

// wires is filled by init, since the wires' functions refer to it.
var wires map[string]wire

func init() {
	wires = map[string]wire{
		"chat": {send: sendChat, reader: chatReader, keyHeader: "Authorization", keyPrefix: "Bearer "},
		"responses": {
			send: sendResponses, reader: responsesReader, maker: "openai",
			keyHeader: "Authorization", keyPrefix: "Bearer ",
		},
		"anthropic": {
			send: sendAnthropic, reader: anthropicReader, maker: "anthropic",
			keyHeader: "X-Api-Key", header: http.Header{"Anthropic-Version": {"2023-06-01"}}, listQuery: "?limit=1000",
		},
		"gemini": {
			send: sendGemini, reader: geminiReader, maker: "gemini",
			keyHeader: "X-Goog-Api-Key", listQuery: "?pageSize=1000",
		},
	}
}

// budgets are the levels for models that take thinking as a number of tokens.
var budgets = map[string]int{"low": 2048, "medium": 8192, "high": 24576}

type object = map[string]any
