package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"code.dny.dev/ssrf"
	"golang.org/x/net/html/charset"

	"smol/internal/config"
	"smol/internal/text"
	"smol/internal/textfile"
)

const (
	pageDeadline = 8 * time.Second
	maxPageBytes = 8 << 20
	maxRedirects = 5
)

// Page is what reading a result gave: passages as Markdown, or why not.
type Page struct {
	Passages string
	Err      error
}

// A pageKey is a page with what decides which of its passages are quoted.
type pageKey struct {
	url, query string
	budget     int
}

// Read fetches results side by side, and quotes from each the passages that
// best answer the query, in at most budget characters.
func (c *Client) Read(ctx context.Context, results []Result, query string, budget int) []Page {
	ctx, cancel := context.WithTimeout(ctx, pageDeadline)
	defer cancel()
	pages := make([]Page, len(results))
	var group sync.WaitGroup
	for i, result := range results {
		group.Go(func() {
			r := pageKey{url: result.URL, query: query, budget: budget}
			passages, err := c.cachedPassages.get(ctx, r, func() (string, error) { return c.read(ctx, r) })
			pages[i] = Page{Passages: passages, Err: pageError(err)}
		})
	}
	group.Wait()
	return pages
}

func (c *Client) read(ctx context.Context, r pageKey) (passages string, err error) {
	defer func() { // the tool's own recovery does not cover this goroutine
		if p := recover(); p != nil {
			err = fmt.Errorf("a fault in smol: %v", p)
		}
	}()
	content, isHTML, err := c.fetch(ctx, r.url)
	if err != nil {
		return "", err
	}
	var doc document
	if !isHTML {
		doc.addMarkdown(content)
	} else if err := doc.addHTML(ctx, content); err != nil {
		return "", err
	}
	passages = doc.quote(r.query, r.budget)
	if passages == "" {
		return "", errors.New("it has no text to quote; it may need JavaScript")
	}
	return passages, nil
}

// fetch returns the text of a page.
func (c *Client) fetch(ctx context.Context, address string) (content string, isHTML bool, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", false, err
	}
	req.Header.Set("User-Agent", "Mozilla/5.0 (compatible; smol/"+config.Version+")")
	req.Header.Set("Accept", "text/html, text/markdown, text/plain;q=0.9, */*;q=0.1")
	resp, err := c.pages.Do(req)
	if err != nil {
		return "", false, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return "", false, errors.New("it answered " + status(resp.StatusCode))
	}
	contentType := strings.ToLower(cmp.Or(resp.Header.Get("Content-Type"), "text/html"))
	mediaType, _, _ := strings.Cut(contentType, ";")
	isHTML = strings.Contains(mediaType, "html")
	if !isHTML && !strings.HasPrefix(mediaType, "text/") && mediaType != "application/json" {
		return "", false, fmt.Errorf("it is %s, not text", mediaType)
	}
	body, err := readBody(resp, maxPageBytes)
	if err != nil {
		return "", false, err
	}
	// The library reads an unlabelled page as Windows-1252 unless its first kilobyte shows UTF-8,
	// so it is asked only about bytes that are not UTF-8.
	if !utf8.Valid(body) {
		encoding, _, _ := charset.DetermineEncoding(body, contentType)
		body, err = encoding.NewDecoder().Bytes(body)
	}
	return textfile.Decode(body), isHTML, err
}

func limitRedirects(_ *http.Request, before []*http.Request) error {
	if len(before) > maxRedirects {
		return fmt.Errorf("it redirects more than %d times", maxRedirects)
	}
	return nil
}

// pageError words a failure in one line, and keeps the user's own addresses out of it.
func pageError(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, ssrf.ErrProhibitedIP), errors.Is(err, ssrf.ErrProhibitedPort):
		return errors.New("it is not at a public web address")
	}
	return errors.New(text.Clip(plainLine(cause(err).Error()), 150))
}
