package tools

import (
	"fmt"
	"math"
	"strings"

	"smol/codemap"
	"smol/codemap/outline"
	"smol/internal/text"
)

const (
	// describedFiles is how many of a large folder's files come with their purpose and main symbols.
	describedFiles = 15
	// The most characters for a file's purpose, and for the line of subfolders.
	purposeRoom = 100
	foldersRoom = 700
	maxIndent   = 8
)

// OutlineText words a whole outline.
func OutlineText(overview codemap.Outline) string {
	if overview.File != nil {
		return fileText(*overview.File)
	}
	reply := &lineBudget{room: math.MaxInt32}
	count := text.Count(len(overview.Files), "file")
	reply.add(fmt.Sprintf("%s/: %s, most important first.%s", overview.Path, count, skippedText(overview.Skipped)), 0)
	prefix := overview.Path + "/"
	folders := make([]string, len(overview.Folders))
	for i, folder := range overview.Folders {
		folders[i] = fmt.Sprintf("%s/ %d", strings.TrimPrefix(folder.Path, prefix), folder.Files)
	}
	reply.list("Folders", folders, foldersRoom)
	for i, file := range overview.Files {
		line := strings.TrimPrefix(file.Path, prefix)
		if i < describedFiles || len(overview.Files) <= 2*describedFiles {
			if file.Purpose != "" {
				line += ": " + text.Clip(file.Purpose, purposeRoom)
			}
			if file.Main != "" {
				line += " (" + file.Main + ")"
			}
		}
		reply.add(line, 0)
	}
	return reply.text()
}

// fileText indents a symbol under its parent. A run of fields shares one line.
func fileText(file codemap.File) string {
	var reply strings.Builder
	reply.WriteString(strings.TrimSuffix(file.Path+": "+file.Purpose, ": "))
	if len(file.Symbols) == 0 {
		reply.WriteString("\nNo symbols; read the file.")
	}
	var open []string // the names of the symbols that the next one may lie in
	for i, symbol := range file.Symbols {
		if i > 0 && file.Symbols[i-1].Parent == symbol.Parent {
			before := file.Symbols[i-1]
			if before.Line == symbol.Line && before.Signature == symbol.Signature { // X, Y int
				continue
			}
			if symbol.Kind == outline.Field && before.Kind == outline.Field {
				reply.WriteString("; " + symbol.Signature)
				continue
			}
		}
		depth := len(open)
		for depth > 0 && open[depth-1] != symbol.Parent {
			depth--
		}
		open = append(open[:depth], symbol.Name)
		if depth > 0 {
			symbol.Parent = "" // the indentation says it
		}
		reply.WriteString("\n" + strings.Repeat(" ", min(depth, maxIndent)) + symbolLine(symbol))
	}
	return reply.String()
}
