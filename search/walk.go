package search

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// A walker gathers inline text until an element ends the block. Of inline
// markup only code survives: links and emphasis cost tokens and answer nothing.
type walker struct {
	doc       *document
	pending   []byte
	linkBytes int // bytes of pending that are in links
	kind      blockKind
	marker    string // the Markdown that starts the next block, such as "- "
	inLink    bool
	inCode    bool
	inline    bool // in a heading or a table's row, which stay on one line
}

func (w *walker) walk(n *html.Node) {
	if n.Type == html.TextNode {
		w.pending = append(w.pending, n.Data...)
		if w.inLink {
			w.linkBytes += len(plainLine(n.Data))
		}
	}
	if n.Type != html.ElementNode {
		return
	}
	switch n.Data {
	case "x-a": // renameFormatting gave these elements their prefix.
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
		if isDataRow(n) {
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

// within walks n's children. If on is true, it sets the flag while it does.
func (w *walker) within(n *html.Node, flag *bool, on bool) {
	before := *flag
	*flag = before || on
	w.children(n)
	*flag = before
}

// block walks an element that starts and ends a block. Inside a heading or a row it gets no marker.
func (w *walker) block(n *html.Node, kind blockKind, marker string) {
	w.flush()
	marked := marker != "" && !w.inline
	if marked {
		w.kind, w.marker = kind, marker
	}
	w.within(n, &w.inline, kind == heading || kind == row)
	w.flush()
	if marked {
		w.kind, w.marker = prose, ""
	}
}

// flush ends the block, and drops it if it is little but links: a menu or a table of contents.
func (w *walker) flush() {
	if w.inline {
		w.pending = append(w.pending, ' ')
		return
	}
	if s := plainLine(string(w.pending)); strings.Trim(s, "|` ") != "" {
		mostlyLinks := w.linkBytes*5 >= len(s)*4
		if w.kind == heading || !mostlyLinks {
			w.doc.add(w.kind, w.marker+s)
		}
		w.kind, w.marker = prose, ""
	}
	w.pending = w.pending[:0]
	w.linkBytes = 0
}

// pre adds a <pre> element as a block of code.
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

// isDataRow tells a row of a table from one that only lays out the page.
func isDataRow(tr *html.Node) bool {
	size := 0
	for d := range tr.Descendants() {
		size += len(d.Data)
		isLayout := d.Type == html.ElementNode && slices.Contains([]string{"table", "pre", "h1", "h2", "h3"}, d.Data)
		if isLayout || size > 2*maxParagraph {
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
