package transcript

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// text returns a word without its quotes. Variables and substitutions stay as they were written.
func (s *script) text(word *syntax.Word) string { return s.join(word.Parts, unescapeBare) }

func (s *script) join(parts []syntax.WordPart, unescape func(string) string) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(unescape(part.Value))
		case *syntax.DblQuoted:
			text.WriteString(s.join(part.Parts, unescapeQuoted))
		case *syntax.SglQuoted:
			if part.Dollar {
				text.WriteString(unescapeControls(part.Value))
			} else {
				text.WriteString(part.Value)
			}
		default:
			text.WriteString(s.source[min(int(part.Pos().Offset()), len(s.source)):min(int(part.End().Offset()), len(s.source))])
		}
	}
	return text.String()
}

func (s *script) hereDocument(redirect *syntax.Redirect) string {
	if delimiter := redirect.Word.Lit(); delimiter == "" || strings.HasPrefix(delimiter, `\`) {
		return redirect.Hdoc.Lit() // A quoted delimiter makes the text literal.
	}
	return s.join(redirect.Hdoc.Parts, unescapeDocument)
}

var (
	unescapeBare     = strings.NewReplacer(`\\`, `\`, `\`, "").Replace
	unescapeDocument = strings.NewReplacer(`\\`, `\`, `\$`, "$", "\\`", "`").Replace
	unescapeQuoted   = strings.NewReplacer(`\\`, `\`, `\$`, "$", "\\`", "`", `\"`, `"`).Replace
	unescapeControls = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\t`, "\t", `\'`, "'").Replace
)

// echo returns what echo prints.
func echo(arguments []string) string {
	var options string
	for len(arguments) > 0 && strings.HasPrefix(arguments[0], "-") && strings.Trim(arguments[0], "en") == "-" {
		options += arguments[0]
		arguments = arguments[1:]
	}
	text := strings.Join(arguments, " ")
	if strings.Contains(options, "e") {
		text = unescapeControls(text)
	}
	if !strings.Contains(options, "n") {
		text += "\n"
	}
	return text
}

// printf returns what printf prints, for formats whose only verb is %s. Other verbs stay as they are.
func printf(format string, arguments []string) string {
	pieces := strings.Split(strings.ReplaceAll(unescapeControls(format), "%%", "%"), "%s")
	var text strings.Builder
	for {
		text.WriteString(pieces[0])
		for _, piece := range pieces[1:] {
			if len(arguments) > 0 {
				text.WriteString(arguments[0])
				arguments = arguments[1:]
			}
			text.WriteString(piece)
		}
		if len(pieces) == 1 || len(arguments) == 0 || text.Len() > maxScript {
			return text.String()
		}
	}
}

// sedFiles returns the files among sed's arguments.
func sedFiles(arguments []string) (files []string) {
	hasScript := false
	for i := 0; i < len(arguments); i++ {
		switch word := arguments[i]; {
		case word == "-e" || word == "-f":
			hasScript = true
			i++
		case word == "" || word[0] == '-':
		case !hasScript:
			hasScript = true
		default:
			files = append(files, word)
		}
	}
	return files
}
