package search

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// A walker gathers inline text until an element ends the block. Of inline
// markup only code survives: links and emphasis cost tokens and answer nothing.
type walker struct {
	doc     *document
	pending []byte
	linked  int // bytes of pending that are in links
	kind    blockKind
	marker  string // starts the next block
	inLink  bool
	inCode  bool
	inline  bool // in a heading or a table's row, which stay on one line
}

func (w *walker) walk(n *html.Node) {
	if n.Type == html.TextNode {
		w.pending = append(w.pending, n.Data...)
		if w.inLink {
			w.linked += len(line(n.Data))
		}
	}
	if n.Type != html.ElementNode {
		return
	}
	switch n.Data {
	case "x-a":
		w.within(n, &w.inLink, attribute(n, "href") != "")
	case "x-code", "x-tt", "kbd", "samp":
		tick := "`"
		if w.inCode || n.FirstChild == nil {
			tick = ""
		}
		w.pending = append(w.pending, tick...)
		w.within(n, &w.inCode, true)
		w.pending = append(w.pending, tick...)
	case "br":
		if n.NextSibling != nil && n.NextSibling.Data == "br" {
			w.flush()
		}
		w.pending = append(w.pending, ' ')
	case "pre":
		w.pre(n)
	case "h1", "h2", "h3", "h4", "h5", "h6":
		w.block(n, heading, strings.Repeat("#", int(n.Data[1]-'0'))+" ")
	case "li":
		w.block(n, item, "- ")
	case "tr":
		if isData(n) {
			w.block(n, row, "| ")
		} else {
			w.block(n, prose, "")
		}
	case "td", "th":
		w.block(n, prose, "")
		if w.inline {
			w.pending = append(w.pending, '|')
		}
	case "body", "main", "article", "section", "div", "p", "blockquote", "ul", "ol", "dl", "dt", "dd", "table", "caption",
		"header", "aside", "figure", "figcaption", "details", "summary", "form", "center", "address", "hr":
		w.block(n, prose, "")
	default:
		w.children(n)
	}
}

func (w *walker) children(n *html.Node) {
	for child := range n.ChildNodes() {
		w.walk(child)
	}
}

// within walks n's children with a flag raised, if on.
func (w *walker) within(n *html.Node, flag *bool, on bool) {
	before := *flag
	*flag = before || on
	w.children(n)
	*flag = before
}

func (w *walker) block(n *html.Node, kind blockKind, marker string) {
	w.flush()
	own := marker != "" && !w.inline
	if own {
		w.kind, w.marker = kind, marker
	}
	w.within(n, &w.inline, kind == heading || kind == row)
	w.flush()
	if own {
		w.kind, w.marker = prose, ""
	}
}

// flush ends the block, and drops it if it is little but links: a menu or a table of contents.
func (w *walker) flush() {
	if w.inline {
		w.pending = append(w.pending, ' ')
		return
	}
	if s := line(string(w.pending)); strings.Trim(s, "|` ") != "" {
		if w.kind == heading || w.linked*5 < len(s)*4 {
			w.doc.add(w.kind, w.marker+s)
		}
		w.kind, w.marker = prose, ""
	}
	w.pending, w.linked = w.pending[:0], 0
}

func (w *walker) pre(n *html.Node) {
	var source []byte
	for d := range n.Descendants() {
		// Highlighters make lines of divs, with or without a newline between them.
		midLine := len(source) > 0 && source[len(source)-1] != '\n'
		if d.Type == html.TextNode {
			source = append(source, d.Data...)
		} else if d.Data == "br" || d.Data == "div" && midLine {
			source = append(source, '\n')
		}
	}
	w.flush()
	w.doc.addCode(language(n), string(source))
}

// language finds the class that names a code block's language, on it or next to it.
func language(pre *html.Node) string {
	for _, n := range []*html.Node{pre.FirstChild, pre, pre.Parent, pre.Parent.Parent} {
		if n == nil {
			continue
		}
		classes := attribute(n, "class")
		for class := range strings.FieldsSeq(classes[:min(len(classes), 200)]) {
			for _, prefix := range []string{"language-", "lang-", "highlight-source-", "highlight-"} {
				if name, ok := strings.CutPrefix(class, prefix); ok {
					return name
				}
			}
		}
	}
	return ""
}

// isData tells a row of a table from one that only lays out the page.
func isData(tr *html.Node) bool {
	size := 0
	for d := range tr.Descendants() {
		if size += len(d.Data); size > 2*maxParagraph || d.Type == html.ElementNode && slices.Contains([]string{"table", "pre", "h1", "h2", "h3"}, d.Data) {
			return false
		}
	}
	return true
}

func attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}
