package export

import (
	"bytes"
	_ "embed"
	"html/template"
	"reflect"
	"slices"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/util"
)

//go:embed page.html
var page string

// HTML is the conversation as one page that runs nothing and fetches nothing.
func (d *Document) HTML() ([]byte, error) {
	// With no parsers for HTML, a tag in a message is text.
	without := func(all []util.PrioritizedValue, unwanted any) []util.PrioritizedValue {
		return slices.DeleteFunc(all, func(v util.PrioritizedValue) bool { return reflect.TypeOf(v.Value) == reflect.TypeOf(unwanted) })
	}
	markdown := goldmark.New(goldmark.WithExtensions(extension.Table), goldmark.WithParser(parser.NewParser(
		parser.WithBlockParsers(without(parser.DefaultBlockParsers(), parser.NewHTMLBlockParser())...),
		parser.WithInlineParsers(without(parser.DefaultInlineParsers(), parser.NewRawHTMLParser())...),
	)))
	render := func(source string) (template.HTML, error) {
		var out bytes.Buffer
		err := markdown.Convert([]byte(source), &out)
		return template.HTML(out.String()), err
	}
	var out bytes.Buffer
	err := template.Must(template.New("").Funcs(template.FuncMap{"markdown": render}).Parse(page)).
		Execute(&out, map[string]any{"Title": d.entries.Title(), "Time": d.header.Time, "Parts": d.parts()})
	return out.Bytes(), err
}
