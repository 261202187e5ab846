package outline

import (
	"bytes"
	"regexp"
	"sync"
)

// The files in which scripts stand among markup.
var (
	vue    = &language{name: "Vue", extensions: ".vue", scripts: true}
	svelte = &language{name: "Svelte", extensions: ".svelte", scripts: true}
	astro  = &language{name: "Astro", extensions: ".astro", scripts: true}
	html   = &language{name: "HTML", extensions: ".html .htm", scripts: true}
)

// A markupPart is a script, or a stretch of template between scripts, styles and comments.
type markupPart struct {
	span
	script *language // nil for template
}

// splitParts divides markup into its scripts and its template.
func splitParts(src []byte) (parts []markupPart) {
	s := scanner{lang: typescript, src: src}
	from := 0
	if s.has(0, "---") { // Astro's front matter
		from, _ = s.through(len("---"), "\n---")
		parts = append(parts, markupPart{span{len("---"), max(len("---"), from-len("---"))}, typescript})
	}
	for i := from; ; {
		next, found := s.through(i, "<")
		if !found {
			return append(parts, markupPart{span: span{from, len(src)}})
		}
		i = next
		var closing string
		switch name := (span{i, s.wordEnd(i)}); {
		case s.has(i, "!--"):
			closing = "-->"
		case s.among(name, "script", "style") && s.at(name.end) != '-':
			closing = "</" + string(s.text(name))
		default:
			continue
		}
		parts = append(parts, markupPart{span: span{from, i - 1}})
		content := s.tagEnd(i)
		switch {
		case closing == "-->":
			from, _ = s.through(i, closing)
		case s.has(content-2, "/>"):
			from = content
		default:
			from, found = s.through(content, closing)
			if lang := scriptLanguage(src[i:content]); lang != nil && found {
				parts = append(parts, markupPart{span{content, from - len(closing)}, lang})
			}
		}
		i = from
	}
}

// tagEnd finds the end of the tag whose name starts at i. A quoted value may hold a >.
func (s *scanner) tagEnd(i int) int {
	for i < len(s.src) && s.src[i] != '>' {
		i++
		if oneOf(s.src[i-1], `"'`) && s.src[i-2] == '=' {
			i, _ = s.through(i, string(s.src[i-1]))
		}
	}
	return min(i+1, len(s.src))
}

// scriptLanguage returns the language of the element that a tag opens, or nil if it holds no code.
func scriptLanguage(tag []byte) *language {
	has := func(text string) bool { return bytes.Contains(tag, []byte(text)) }
	switch {
	case !bytes.HasPrefix(tag, []byte("script")), has("json"), has("importmap"), has("template"):
		return nil
	case has("tsx"), has("jsx"), has("babel"):
		return tsx
	}
	return typescript
}

// scriptsOnly returns markup with all but its scripts blanked, so that each keeps its place, and their language.
func scriptsOnly(src []byte) (*language, []byte) {
	lang, blanked := typescript, bytes.Repeat([]byte{' '}, len(src))
	for i, b := range src {
		if b == '\n' {
			blanked[i] = b
		}
	}
	for _, part := range splitParts(src) {
		if part.script == nil {
			continue
		}
		copy(blanked[part.start:], src[part.start:part.end])
		if part.script == tsx {
			lang = tsx
		}
	}
	return lang, blanked
}

// templateCode matches a brace that opens an expression, and else has the code in one of its groups:
// the value of a directive or handler in either quotes, a component's name, or the name of a Svelte action.
var templateCode = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{[^/]|\s(?:[:@#]|v-|on)[^\s=<>]*=(?:"([^"]*)"|'([^']*)')|</?([A-Z][\w.]*)|` +
		`\s(?:use|transition|in|out|animate):(\w+)`)
})

// splitMarkup adds the tokens of each script, and of the code in the template.
func (t *tokeniser) splitMarkup() {
	for _, part := range splitParts(t.code.Text) {
		if part.script != nil {
			t.split(part.script, hole{span: part.span}, 0)
			continue
		}
		s := scanner{lang: tsx, src: t.code.Text[:part.end], allowance: 2*(part.end-part.start) + 1}
		for i := part.start; ; {
			match := templateCode().FindSubmatchIndex(s.src[i:])
			if match == nil {
				break
			}
			code := span{i + match[0], i + match[1]}
			if s.src[code.start] == '{' {
				code.end = s.groupEnd(code.start)
			}
			next := code.end
			for group := 2; group < len(match); group += 2 {
				if match[group] >= 0 {
					code = span{i + match[group], i + match[group+1]}
				}
			}
			t.up = -1
			t.split(tsx, hole{span: code}, 0)
			i = next
		}
	}
}
