package tools

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"smol/codemap"
	"smol/codemap/outline"
	"smol/internal/text"
)

// leadingFiles is how many files of a search stand in strict order, a line each.
const leadingFiles = 8

// FoundText words the result of a search in at most limit characters. The best files get
// signatures and the next only their names, since a name is cheap and often all that is needed.
func FoundText(found codemap.Found, limit int) string {
	unsearched := text.Clip(unsearchedText(found.Unsearched), limit/4)
	if found.Total == 0 {
		return strings.TrimSpace("No file matches. Try other words, or outline.\n" + unsearched)
	}
	const footer = "[%d more: narrow with path or raise budget]"
	reserved := min(len(footer)+maxCountDigits, limit/4) + text.Len(unsearched)
	reply := &lineBudget{room: limit - reserved}
	var shown, wanted int
	if found.Symbol == "" {
		shown = reply.files(found.Files, limit*55/100)
		wanted = found.Total - found.Weak
	} else {
		shown = reply.symbolAnswer(found, limit)
		wanted = len(found.Declarations) + len(found.Mentions) + len(found.Files)
	}
	if shown == 0 {
		return text.Clip("Raise budget: no path fits.", limit)
	}
	reply.room += reserved
	if unsearched != "" {
		reply.add(unsearched, 0)
	}
	if shown < wanted {
		reply.add(fmt.Sprintf(footer, wanted-shown), 0)
	}
	return reply.text()
}

// symbolAnswer adds a symbol's declarations, uses, mentions and related files, and returns how many files it named.
func (b *lineBudget) symbolAnswer(found codemap.Found, limit int) (shown int) {
	shown = b.files(found.Declarations, limit/2)
	if found.Uses == nil {
		b.add("Too common to list its uses here: refs has them.", 0)
	} else if !b.add(usesSummary(found.Uses)+usesText(byGroup(found.Uses), false), limit/8) {
		b.add(usesSummary(found.Uses)+" refs lists them.", 0)
	}
	shown += b.list("Name matches for "+found.Symbol+" (same word, may be another symbol)", mentionTexts(found.Mentions), limit/4)
	if len(found.Files) > 0 && b.add("Related:", text.Len(found.Files[0].Path)+1) {
		shown += b.files(found.Files, limit/3)
	}
	return shown
}

func mentionTexts(mentions []codemap.Mention) []string {
	texts := make([]string, len(mentions))
	for i, mention := range mentions {
		texts[i] = fmt.Sprintf("%s:%d", mention.Path, mention.Line)
	}
	return texts
}

// unsearchedText names the skipped files that may hold what was sought. It is empty if there are none.
func unsearchedText(skipped []codemap.SkippedFile) string {
	const room = 300
	names := make([]string, len(skipped))
	for i, file := range skipped {
		names[i] = fmt.Sprintf("%s (%s)", file.Path, file.Reason)
	}
	line := &lineBudget{room: room}
	line.list("Skipped, but may hold it", names, room)
	return line.text()
}

// files adds files with their symbols until only keep characters are free, then
// names by folder, and returns how many it added. The first always gets a symbol.
func (b *lineBudget) files(files []codemap.File, keep int) int {
	for n, file := range files {
		if n >= leadingFiles && (file.Symbols == nil || b.room < keep) {
			return n + b.byFolder(files[n:])
		}
		if !b.add(file.Path, 0) {
			return n
		}
		for i, symbol := range file.Symbols {
			veryFirst := n == 0 && i == 0
			if !veryFirst && b.room < keep || !b.add(" "+symbolLine(symbol), 0) {
				break
			}
		}
	}
	return len(files)
}

// byFolder adds as many of the files as fit, a line for each folder, and returns how many.
func (b *lineBudget) byFolder(files []codemap.File) (added int) {
	var folders []string
	names, room := map[string][]string{}, b.room
	for _, file := range files {
		folder, name := path.Split(file.Path)
		room -= text.Len(name) + len(", ")
		if names[folder] == nil {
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
		b.add(folder+line, 0)
	}
	return added
}

// symbolLine gives a symbol's lines and signature. It names the parent only where the signature does not.
func symbolLine(symbol codemap.Symbol) string {
	line := lineRange(symbol) + " " + symbol.Signature
	if symbol.Parent != "" && symbol.Kind != outline.Heading && !strings.Contains(symbol.Signature, symbol.Parent) {
		line += " (in " + symbol.Parent + ")"
	}
	return line
}

func lineRange(symbol codemap.Symbol) string {
	if symbol.End <= symbol.Line {
		return strconv.Itoa(symbol.Line)
	}
	return fmt.Sprintf("%d-%d", symbol.Line, symbol.End)
}
