package transcript

import "strings"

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

// diffRef returns the edit that the hunks of a unified diff make to a file.
func diffRef(file, diff string) Ref {
	if hasAnyPrefix(diff, "--- ", "diff ", "Index: ") {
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
