package search

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/PuerkitoBio/goquery"
)

// maxTags bounds the memory of a parsed page.
const maxTags = 500_000

// boilerplate selects what surrounds a page's text, and what a visitor would not see.
// React streams a page's content in hidden elements with ids such as S:0.
const boilerplate = `head, script, style, noscript, template, svg, canvas, iframe, object, video, audio,
	button, select, textarea, dialog, nav, footer, body > header, aside:not(main *, article *),
	[hidden]:not([role=tabpanel], [hidden=until-found], [id^="S:"]), [aria-hidden=true],
	[style*="display:none"], [style*="display: none"], [style*="visibility:hidden"], [style*="visibility: hidden"],
	[role=navigation], [role=banner], [role=contentinfo], [role=complementary], [role=search], [role=dialog],
	.sr-only, .visually-hidden, .headerlink, .anchor, .linenos, .lineno, .gutter, #footer, #sidebar`

// addHTML appends the text of a page. It does not look for one main article,
// since the answer is often in a reply or far down a reference.
func (d *document) addHTML(ctx context.Context, source string) error {
	if strings.Count(source, "<") > maxTags {
		return errors.New("it has too many elements")
	}
	page, err := goquery.NewDocumentFromReader(contextReader{ctx, strings.NewReader(renameFormatting(source))})
	if err != nil {
		return err
	}
	page.Find("body").Find(boilerplate).Remove()
	for _, root := range []string{"main, [role=main]", "body"} {
		if found := page.Find(root); found.Length() > 0 && len(d.blocks) == 0 {
			w := walker{doc: d}
			w.walk(found.Get(0))
		}
	}
	return nil
}

// contextReader feeds the parser in small pieces, so that it stops at the deadline.
type contextReader struct {
	ctx context.Context
	io.Reader
}

func (r contextReader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p[:min(len(p), 4096)])
}

// renameFormatting turns <b> into <x-b>, and so on. HTML reopens every unclosed
// formatting element in each later paragraph, so a small page could ask for
// gigabytes of nodes. Under other names they stay closed.
func renameFormatting(source string) string {
	var out strings.Builder
	out.Grow(len(source) + len(source)/16)
	for piece := range strings.SplitAfterSeq(source, "<") {
		tag := strings.TrimPrefix(piece, "/")
		// The first piece is what stands before any tag.
		if out.Len() > 0 && isFormatting(tag) {
			out.WriteString(piece[:len(piece)-len(tag)])
			out.WriteString("x-")
			piece = tag
		}
		out.WriteString(piece)
	}
	return out.String()
}

// isFormatting reports whether tag, the text after a "<" or "</", names one of HTML's formatting elements.
func isFormatting(tag string) bool {
	head := tag[:min(len(tag), len("strong>"))]
	end := max(0, strings.IndexAny(head, " \t\r\n\f/>"))
	switch strings.ToLower(tag[:end]) {
	case "a", "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u":
		return true
	}
	return false
}
