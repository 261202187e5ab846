package tools

import (
	"fmt"
	"path"
	"strings"

	"smol/codemap"
	"smol/codemap/outline"
	"smol/internal/text"
)

// FoundText words the result of a search in at most limit characters. The best files get
// signatures and the next only their names, since a name is cheap and often all that is needed.
func FoundText(found codemap.Found, limit int) string {
	if found.Total == 0 {
		return "No file matches. Try other words, or outline."
	}
	const footer = "[%d more: narrow with path or raise budget]"
	spare := min(len(footer)+8, limit/4)
	s := &sheet{room: limit - spare}
	var shown int
	if found.Symbol == "" {
		shown = s.files(found.Files, limit*55/100)
	} else {
		shown = s.files(found.Declarations, limit/2)
		mentions := make([]string, len(found.Mentions))
		for i, m := range found.Mentions {
			mentions[i] = fmt.Sprintf("%s:%d", m.Path, m.Line)
		}
		shown += s.list("Name matches for "+found.Symbol+" (same word, may be another symbol)", mentions, limit/4)
		if len(found.Files) > 0 && s.add("Related:", text.Len(found.Files[0].Path)+1) {
			shown += s.files(found.Files, limit/3)
		}
	}
	if shown == 0 {
		return text.Clip("Raise budget: no path fits.", limit)
	}
	// A name's answer is whole without the files that only share words with it.
	if s.room += spare; shown < found.Total && (found.Symbol == "" || shown < len(found.Declarations)+len(found.Mentions)+len(found.Files)) {
		s.add(fmt.Sprintf(footer, found.Total-shown), 0)
	}
	return s.text()
}

// leading is how many files of a search stand in strict order, a line each.
const leading = 8

// files adds files with their symbols until only keep characters are free, then
// names by folder, and returns how many it added. The first always gets a symbol.
func (s *sheet) files(files []codemap.File, keep int) int {
	for n, f := range files {
		if n >= leading && (f.Symbols == nil || s.room < keep) {
			return n + s.byFolder(files[n:])
		}
		if !s.add(f.Path, 0) {
			return n
		}
		for i, symbol := range f.Symbols {
			if n+i > 0 && s.room < keep || !s.add(symbolLine(symbol, " "), 0) {
				break
			}
		}
	}
	return len(files)
}

// byFolder adds as many of the files as fit, a line for each folder, and returns how many.
func (s *sheet) byFolder(files []codemap.File) (added int) {
	var folders []string
	names, room := map[string][]string{}, s.room
	for _, f := range files {
		folder, name := path.Split(f.Path)
		if room -= text.Len(name) + len(", "); names[folder] == nil {
			room -= text.Len(folder) + 1
		}
		if room < 0 {
			break
		}
		if names[folder] == nil {
			folders = append(folders, folder)
		}
		names[folder] = append(names[folder], name)
		added++
	}
	for _, folder := range folders {
		line := strings.Join(names[folder], ", ")
		if len(names[folder]) > 1 && folder != "" {
			line = ": " + line
		}
		s.add(folder+line, 0)
	}
	return added
}

// symbolLine names the parent only where the signature does not.
func symbolLine(s codemap.Symbol, indent string) string {
	line := fmt.Sprintf("%s%d %s", indent, s.Line, s.Signature)
	if s.Parent != "" && s.Kind != outline.Heading && !strings.Contains(s.Signature, s.Parent) {
		line += " (in " + s.Parent + ")"
	}
	return line
}

// described is how many of a folder's files come with their purpose and main symbols.
const described = 15

// OutlineText words a whole outline.
func OutlineText(o codemap.Outline) string {
	if o.File != nil {
		return fileText(*o.File)
	}
	s := &sheet{room: 1 << 30}
	s.add(fmt.Sprintf("%s/: %s, most important first.%s", o.Path, text.Count(len(o.Files), "file"), skippedText(o.Skipped)), 0)
	prefix := o.Path + "/"
	folders := make([]string, len(o.Folders))
	for i, f := range o.Folders {
		folders[i] = fmt.Sprintf("%s/ %d", strings.TrimPrefix(f.Path, prefix), f.Files)
	}
	s.list("Folders", folders, 700)
	for i, f := range o.Files {
		line := strings.TrimPrefix(f.Path, prefix)
		if i < described || len(o.Files) <= 2*described {
			if f.Purpose != "" {
				line += ": " + text.Clip(f.Purpose, 100)
			}
			if f.Main != "" {
				line += " (" + f.Main + ")"
			}
		}
		s.add(line, 0)
	}
	return s.text()
}

// fileText indents a symbol under its parent. A run of fields shares one line.
func fileText(f codemap.File) string {
	var b strings.Builder
	b.WriteString(strings.TrimSuffix(f.Path+": "+f.Purpose, ": "))
	if len(f.Symbols) == 0 {
		b.WriteString("\nNo symbols; read the file.")
	}
	var open []string // the names of the symbols that the next one may lie in
	for i, s := range f.Symbols {
		switch before := f.Symbols[max(i-1, 0)]; {
		case i == 0 || before.Parent != s.Parent:
		case before.Line == s.Line && before.Signature == s.Signature: // X, Y int
			continue
		case s.Kind == outline.Field && before.Kind == s.Kind:
			b.WriteString("; " + s.Signature)
			continue
		}
		depth := len(open)
		for depth > 0 && open[depth-1] != s.Parent {
			depth--
		}
		if open = append(open[:depth], s.Name); depth > 0 {
			s.Parent = ""
		}
		b.WriteString("\n" + symbolLine(s, strings.Repeat(" ", min(depth, 8))))
	}
	return b.String()
}
