package transcript

import (
	"slices"
	"strings"
)

// RefsOfText returns the references of a message that an archive of format 1 kept only as text. A call
// was kept as the tool's name and then its arguments, each on a line of its own, with a label unless it
// was the path, the command or a file's content. Paths stay as the call gave them.
func RefsOfText(kind Kind, text string) []Ref {
	name, arguments, _ := strings.Cut(text, " ")
	switch {
	case kind == Title && name == "branch":
		return []Ref{{Kind: Branch, Value: arguments}}
	case kind == Output:
		return outputRefs(text)
	case kind == Call && slices.Contains(format1Shells, strings.ToLower(name)):
		command, _ := splitArguments(arguments)
		return commandRefs(strings.TrimPrefix(strings.TrimPrefix(command, "bash -lc "), "zsh -lc "), "")
	case kind != Edit:
		return nil
	case strings.HasSuffix(name, "patch"):
		return patchRefsOfText(arguments)
	}
	return editRefsOfText(arguments)
}

// What the readers of format 1 could meet. These lists do not grow with the hosts.
var (
	format1Shells  = []string{"bash", "shell", "shell_command", "local_shell", "exec_command", "run_shell_command"}
	format1Added   = []string{"new_string", "newString", "newText", "new_source"}
	format1Removed = []string{"old_string", "oldString", "oldText"}
	// format1Options are the arguments that take one line.
	format1Options = []string{
		"description", "timeout", "timeout_ms", "run_in_background", "is_background", "dangerouslyDisableSandbox", "workdir",
		"dir_path", "directory", "yield_time_ms", "max_output_tokens", "justification", "with_escalated_permissions",
		"sandbox_permissions", "replace_all", "replaceAll", "expected_replacements", "allow_multiple", "instruction",
		"wait_for_previous", "cell_id", "cell_type", "edit_mode",
	}
)

type labelledText struct {
	label string
	lines []string
}

// splitArguments parts a call's text into what has no label, and the texts that an edit added and removed.
func splitArguments(arguments string) (plain string, edits []labelledText) {
	var plainLines []string
	inEdit := false
	for line := range strings.SplitSeq(arguments, "\n") {
		label, value, _ := strings.Cut(line+" ", ": ")
		value = strings.TrimSuffix(value, " ")
		switch {
		case slices.Contains(format1Added, label) || slices.Contains(format1Removed, label):
			edits = append(edits, labelledText{label, []string{value}})
			inEdit = true
		case slices.Contains(format1Options, label):
			inEdit = false
		case inEdit:
			edits[len(edits)-1].lines = append(edits[len(edits)-1].lines, line)
		default:
			plainLines = append(plainLines, strings.TrimPrefix(line, "notebook_path: "))
		}
	}
	return strings.Join(plainLines, "\n"), edits
}

func editRefsOfText(arguments string) (refs []Ref) {
	plain, edits := splitArguments(arguments)
	if len(edits) == 0 {
		return writeRefsOfText(arguments)
	}
	file, _, _ := strings.Cut(plain, "\n")
	if last := &edits[len(edits)-1]; file == "" && len(last.lines) > 1 { // The path came last.
		file = last.lines[len(last.lines)-1]
		last.lines = last.lines[:len(last.lines)-1]
	}
	if file == "" {
		return nil
	}
	for pair := range slices.Chunk(edits, 2) {
		ref := Ref{Kind: FileWritten, Value: file}
		for _, edit := range pair {
			if slices.Contains(format1Added, edit.label) {
				ref.Added = strings.Join(edit.lines, "\n")
			} else {
				ref.Removed = strings.Join(edit.lines, "\n")
			}
		}
		refs = append(refs, ref)
	}
	return refs
}

// writeRefsOfText reads a path and a file's content, which came in either order.
func writeRefsOfText(arguments string) []Ref {
	file, content, _ := strings.Cut(arguments, "\n")
	if at := strings.LastIndexByte(arguments, '\n'); at >= 0 && pathLikeness(arguments[at+1:]) > pathLikeness(file) {
		file, content = arguments[at+1:], arguments[:at]
	}
	if file == "" {
		return nil
	}
	return []Ref{{Kind: FileWritten, Value: file, Added: content}}
}

func pathLikeness(line string) (score int) {
	if strings.ContainsAny(line, `#;{}<>="'*`) || strings.HasPrefix(line, "//") || strings.HasSuffix(line, ".") {
		return 0
	}
	for _, sign := range []bool{isRooted(line), !strings.Contains(line, " "), strings.ContainsAny(line, "./")} {
		if sign {
			score++
		}
	}
	return score
}

// patchRefsOfText reads a whole patch, or one file of it as Codex reports that: its path, and then a diff or its content.
func patchRefsOfText(arguments string) []Ref {
	if _, patch, found := strings.Cut(arguments, "*** Begin Patch"); found {
		return patchRefs(patch, "")
	}
	file, change, _ := strings.Cut(arguments, "\n")
	if strings.HasPrefix(change, "@@") {
		return []Ref{diffRef(file, change)}
	}
	return []Ref{{Kind: FileWritten, Value: file, Added: change}}
}
