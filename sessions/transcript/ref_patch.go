package transcript

import (
	"regexp"
	"strings"
	"sync"

	"github.com/aymanbagabas/go-udiff"

	"smol/internal/has"
)

// patchRefs returns the files that a patch in apply_patch's format changes:
//
//	*** Begin Patch
//	*** Update File: cart.go
//	*** Move to: basket.go
//	-old line
//	+new line
//	*** End Patch
func patchRefs(patch, folder string) (refs []Ref) {
	var file string
	var body strings.Builder
	finishFile := func() {
		if file != "" {
			refs = append(refs, diffRef(file, body.String()))
		}
		file = ""
		body.Reset()
	}
	for line := range strings.Lines(patch) {
		if !strings.HasPrefix(line, "*** ") {
			body.WriteString(line)
			continue
		}
		action, named, _ := strings.Cut(strings.TrimSpace(line), ": ")
		named = resolve(folder, named)
		switch action {
		case "*** Add File", "*** Update File":
			finishFile()
			file = named
		case "*** Move to":
			refs = append(refs, Ref{Kind: FileMoved, Value: named, Removed: file})
			file = named
		case "*** Delete File":
			finishFile()
			refs = append(refs, Ref{Kind: FileDeleted, Value: named})
		case "*** End Patch":
			finishFile()
		}
	}
	finishFile()
	return refs
}

// unifiedRefs returns the files that a unified diff writes. hasPrefix says that their names begin with a folder such as b/.
func unifiedRefs(diff, folder string, hasPrefix bool) (refs []Ref) {
	for _, section := range strings.Split("\n"+diff, "\n+++ ")[1:] {
		header, hunks, _ := strings.Cut(section, "\n")
		if nextHeader := strings.LastIndex(hunks, "\n--- "); nextHeader >= 0 && !strings.Contains(hunks[nextHeader+1:], "\n") {
			hunks = hunks[:nextHeader+1]
		}
		file, _, _ := strings.Cut(header, "\t") // A date may follow.
		if file == "/dev/null" {
			continue
		}
		if _, rest, found := strings.Cut(file, "/"); found && hasPrefix {
			file = rest
		}
		refs = append(refs, diffRef(resolve(folder, file), hunks))
	}
	return refs
}

// diffRef returns the edit that the hunks of a unified diff make to a file.
func diffRef(file, diff string) Ref {
	if has.AnyPrefix(diff, "--- ", "diff ", "Index: ") {
		_, diff, _ = strings.Cut(diff, "\n@@")
	}
	var added, removed strings.Builder
	for line := range strings.Lines(diff) {
		switch line[0] {
		case '+':
			added.WriteString(line[1:])
		case '-':
			removed.WriteString(line[1:])
		}
	}
	return Ref{Kind: FileWritten, Value: file, Added: added.String(), Removed: removed.String()}
}

// contentRef returns the edit that turns a file's content from before into after.
func contentRef(file, before, after string) Ref {
	return diffRef(file, udiff.Unified("before", "after", before, after))
}

var replaceMarker = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[<-]{3,} SEARCH>?|={5,9}|[>+]{3,} REPLACE>?)$`)
})

// replacements returns the edits in a text with blocks such as this. The Value of each is the last
// line before it that is no code fence, where aider names the file.
//
//	<<<<<<< SEARCH
//	old line
//	=======
//	new line
//	>>>>>>> REPLACE
func replacements(text string) (edits []Ref) {
	var file string
	var removed, added strings.Builder
	var side *strings.Builder // nil outside a block
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		switch isMarker := replaceMarker().MatchString(trimmed); {
		case isMarker && strings.Contains(trimmed, "SEARCH"):
			removed.Reset()
			added.Reset()
			side = &removed
		case isMarker && side == &removed && trimmed[0] == '=':
			side = &added
		case isMarker && side == &added && trimmed[0] != '=':
			edits = append(edits, Ref{Kind: FileWritten, Value: file, Added: added.String(), Removed: removed.String()})
			side = nil
		case side == &removed && removed.Len() == 0 && has.AnyPrefix(trimmed, ":start_line:", ":end_line:", "-------"):
			// Roo Code says here where to look.
		case side != nil:
			side.WriteString(line)
		case trimmed != "" && !has.AnyPrefix(trimmed, "```", "<source>", "</source>"):
			file = trimmed
		}
	}
	return edits
}
