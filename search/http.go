package search

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

// status words an HTTP status code, as in "404 Not Found".
func status(code int) string {
	return strings.TrimSpace(fmt.Sprintf("%d %s", code, http.StatusText(code)))
}

// endpoint joins a configured address and an API's path, which it may already end in.
// The error leaves the address out, since it may hold a password.
func endpoint(setting, address, path string, query url.Values) (string, error) {
	u, ok := parseWebURL(address)
	if !ok {
		return "", fmt.Errorf("%s is not a URL; write it as http://host:port or https://host", setting)
	}
	u.Path = strings.TrimSuffix(strings.TrimRight(u.Path, "/"), path) + path
	for name, values := range u.Query() {
		if !query.Has(name) {
			query[name] = values
		}
	}
	u.RawQuery = query.Encode()
	return u.String(), nil
}

// readBody refuses a body that is over the limit once it is decompressed.
func readBody(resp *http.Response, limit int64) ([]byte, error) {
	tooLarge := fmt.Errorf("it sent more than %d MiB", limit>>20)
	if resp.ContentLength > limit {
		return nil, tooLarge
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, limit+1))
	if int64(len(body)) > limit {
		return nil, tooLarge
	}
	return body, err
}

// cause drops the URL that net/http puts in its errors, with the query and any user name.
func cause(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("timed out")
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}
