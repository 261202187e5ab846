package model

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"smol/internal/config"
)

// plainHeaders are sent as the provider SDKs set them. The SDKs also add keys and
// account names from the process's environment, whatever the URL: those are dropped.
var plainHeaders = []string{"Accept", "Content-Type", "Anthropic-Version", "Anthropic-Beta"}

// client returns an HTTP client that reaches m's server alone, with m's key
// alone. If set, amend rewrites each request's body, and heard gets a copy of each response's.
func (m *Model) client(amend func([]byte) []byte, heard *bytes.Buffer) *http.Client {
	return &http.Client{Transport: roundTripper(func(request *http.Request) (*http.Response, error) {
		own, err := url.Parse(m.url)
		if err != nil || own.Host != request.URL.Host || own.Scheme != request.URL.Scheme {
			return nil, fmt.Errorf("%w: %s is not the server of %s", errForeign, request.URL.Host, m.Provider)
		}
		request = request.Clone(request.Context())
		for name, values := range request.Header {
			if !slices.Contains(plainHeaders, name) && (m.key == "" || strings.TrimPrefix(values[0], "Bearer ") != m.key) {
				delete(request.Header, name)
			}
		}
		request.Header.Set("User-Agent", "smol-agent/"+config.Version)
		if amend != nil {
			body, err := io.ReadAll(request.Body)
			if err != nil {
				return nil, err
			}
			body = amend(body)
			request.Body, request.ContentLength, request.GetBody = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
		}
		response, err := cmp.Or(m.http.Transport, http.DefaultTransport).RoundTrip(request)
		if err == nil && heard != nil {
			response.Body = struct {
				io.Reader
				io.Closer
			}{io.TeeReader(response.Body, heard), response.Body}
		}
		return response, err
	})}
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }
