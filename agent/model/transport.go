package model

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"time"

	"github.com/tidwall/gjson"

	"smol/internal/config"
)

// maxDocument is the most bytes that are read of an answer that is not a stream.
const maxDocument = 8 << 20

var errRedirect = errors.New("redirect refused")

// A transport reaches one model's server alone, with that model's key alone.
// It turns an error status into a *refusal, so that all SDKs fail alike.
type transport struct{ model *Model }

func (m *Model) client() *http.Client { return &http.Client{Transport: transport{m}} }

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	m := t.model
	own, err := url.Parse(m.url)
	if err != nil || own.Host != request.URL.Host || own.Scheme != request.URL.Scheme {
		return nil, fmt.Errorf("%w: %s is not the server of %s", errRedirect, request.URL.Host, m.Provider)
	}
	request = request.Clone(request.Context())
	request.Header = m.header() // the SDKs' own headers describe the user's machine
	response, err := cmp.Or(m.http.Transport, http.DefaultTransport).RoundTrip(request)
	if err != nil || response.StatusCode < http.StatusBadRequest {
		return response, err
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxDocument)) // the status alone will do
	return nil, newRefusal(response.StatusCode, response.Header, string(body))
}

func (m *Model) header() http.Header {
	w := wires[m.api]
	header := http.Header{
		"Accept":       {"application/json"},
		"Content-Type": {"application/json"},
		"User-Agent":   {"smol-agent/" + config.Version},
	}
	maps.Copy(header, w.header)
	if m.key != "" {
		header.Set(w.keyHeader, w.keyPrefix+m.key)
	}
	return header
}

// fetch gets a URL of m's server, or posts body to it as JSON if there is one.
func (m *Model) fetch(ctx context.Context, address string, body any) (*http.Response, error) {
	method := http.MethodGet
	var content io.Reader
	if body != nil {
		data, err := json.Marshal(body)
		if err != nil {
			return nil, err
		}
		method, content = http.MethodPost, bytes.NewReader(data)
	}
	request, err := http.NewRequestWithContext(ctx, method, address, content)
	if err != nil {
		return nil, err
	}
	return m.client().Do(request)
}

func (m *Model) fetchDocument(ctx context.Context, address string, body any) (gjson.Result, error) {
	response, err := m.fetch(ctx, address, body)
	if err != nil {
		return gjson.Result{}, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, maxDocument))
	if err != nil {
		return gjson.Result{}, err
	}
	return gjson.ParseBytes(data), nil
}

// probe asks for a document that the server may not have. Any failure gives an empty one.
func (m *Model) probe(ctx context.Context, address string, body any, limit time.Duration) gjson.Result {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	doc, _ := m.fetchDocument(ctx, address, body)
	return doc
}
