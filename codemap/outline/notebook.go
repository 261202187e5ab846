package outline

import (
	"bytes"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

// IsNotebook reports whether the file at path is a Jupyter notebook, whose [Text] may be far shorter than the file.
func IsNotebook(path string) bool { return strings.EqualFold(filepath.Ext(path), ".ipynb") }

// notebookText returns a notebook's cells as one script, without their outputs. Prose and
// magic commands become comments. Jupyter saves each line of a cell on a line of its own,
// and blank lines are put in so that it has the same number in the script.
func notebookText(notebook []byte) []byte {
	whole := string(notebook)
	var script []byte
	inFile, written := lineCounter{src: notebook, line: 1}, 0
	for _, cell := range gjson.Get(whole, "cells").ForEach {
		isCode := cell.Get("cell_type").Str == "code"
		for _, piece := range cell.Get("source").ForEach {
			blank := max(inFile.lineOf(piece.Index)-1-written, 0)
			script = append(script, bytes.Repeat([]byte{'\n'}, blank)...)
			written += blank
			for line := range strings.Lines(piece.Str) {
				isCode = isCode && !isForeignMagic(line)
				if !isCode || strings.IndexAny(line, "%!?") == 0 {
					script = append(script, "# "...)
				}
				script = append(script, strings.TrimRight(line, "\r\n")+"\n"...)
				written++
			}
		}
	}
	return script
}

// isForeignMagic reports whether a line hands the rest of its cell to another language.
func isForeignMagic(line string) bool {
	name, isCellMagic := strings.CutPrefix(line, "%%")
	runsPython := strings.HasPrefix(name, "time") || strings.HasPrefix(name, "capture") || strings.Contains(name, ".py")
	return isCellMagic && !runsPython
}
