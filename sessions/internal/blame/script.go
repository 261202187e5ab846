package blame

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"smol/internal/has"
	"smol/internal/project"
	"smol/sessions/transcript"
)

// These are what a command has that changes files in a way that no reference records. A program holds its text
// as it is, and a stream editor or a patch holds it among the lines that say where it goes.
var (
	programSigns = []string{".write", "writeFile", "Set-Content"}
	editorSigns  = []string{"sed -i", "perl -pi", "perl -i", "perl -0", "git apply", "patch -p"}
)

// replacementEnds follow the new text of a substitution, as in 's/old/new/g', once it is flattened.
var replacementEnds = []string{`/"`, `/g"`, `|"`, `|g"`}

var withoutLongQuotes = strings.NewReplacer(`'''`, "\n", `"""`, "\n")

// byScript judges the lines of a file by a command that names the file and changes files. e gets the folder
// that the command's path leads to.
//
// A script also holds the text that it looks for. So it counts as having written only a line that it has
// no more often than the file does, and that stands by itself or ends a substitution.
func (p *Project) byScript(e *Edit, text flatText) (lineJudge, error) {
	command, err := p.command(*e)
	isProgram := has.AnyPart(command, programSigns...)
	if !isProgram && !has.AnyPart(command, editorSigns...) {
		return noLine, err
	}
	top, isNamed := p.topIn(command, *e)
	if !isNamed {
		return noLine, err
	}
	e.folder = top
	if !strings.Contains(command, ".replace(") { // There a quoted line may only mark the place.
		command = withoutLongQuotes.Replace(command)
	}
	script := flatten(command)
	return func(number int) Basis {
		line := text.line(number)
		times := strings.Count(script.bytes, line)
		if len(line) < telling || times == 0 {
			return None
		}
		basis, _ := holding(text, number, script)
		isReplacement := slices.ContainsFunc(replacementEnds, func(end string) bool { return strings.Contains(script.bytes, line+end) })
		if times == strings.Count(text.bytes, line) && (isProgram && basis == Wrote || isReplacement) {
			return Wrote
		}
		return Scripted
	}, err
}

// command returns the whole command line of a call, or "" if it ran none.
func (a Archive) command(e Edit) (string, error) {
	m, err := a.Message(a.Transcripts[e.Transcript], e.Number)
	for _, ref := range m.Refs {
		if ref.Kind == transcript.Command {
			return ref.Value, err
		}
	}
	return "", err
}

var leadingCd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^cd +("[^"]*"|'[^']*'|[^\s;&]+)`) })

// topIn returns the folder in which a command's paths put the edit's file, and whether it names that file at all.
func (a Archive) topIn(command string, e Edit) (top string, isNamed bool) {
	start := "."
	if found := leadingCd().FindStringSubmatch(command); found != nil {
		start = strings.Trim(found[1], `"'`)
	}
	for _, written := range pathsTo(path.Base(e.Name), command) {
		full := a.absolute(e.Session, written)
		if !path.IsAbs(written) && !strings.ContainsAny(written, "~:") {
			full = path.Join(a.absolute(e.Session, start), written)
		}
		// A script may put its path together, a shell may have stayed in a folder, and a patch puts a/ first.
		isInexact := strings.ContainsAny(written, "${") || strings.HasSuffix(e.Name, "/"+written) || written == "a/"+e.Name
		if _, isInside := project.Below(full, e.folder); isInside && isInexact {
			return e.folder, true
		}
		if top, ok := folderOf(full, e.Name); ok {
			return top, true
		}
	}
	return "", false
}

// pathsTo returns the paths in a command that end in a file's name.
func pathsTo(name, command string) (paths []string) {
	pieces := strings.Split(command+"\n", name)
	for i, after := range pieces[1:] {
		var openers string
		switch {
		case strings.IndexAny(after, "\"'`") == 0:
			openers = after[:1]
		case strings.IndexAny(after, " \t\n;&|)") == 0:
			openers = " \t\n="
		default:
			continue
		}
		before := strings.Join(pieces[max(0, i-1):i+1], name) // A folder may have the file's name.
		written := before[strings.LastIndexAny(before, openers)+1:] + name
		if path.Base(written) == name {
			paths = append(paths, written)
		}
	}
	return paths
}

// refusalSigns are in the first words of the output of a command that was not let run, in lower case.
var refusalSigns = []string{"refused this call", "denied", "rejected", "permission", "blocked"}

// wroteBeforeFailing reports whether a command that failed had written a file by then, as when tests
// follow a here-document. The command must have run, and the file must have most of its text today.
func (p *Project) wroteBeforeFailing(e Edit, file string) (bool, error) {
	command, err := p.command(e)
	if err != nil || command == "" || e.Output == 0 || strings.Contains(command, "*** Begin Patch") {
		return false, err
	}
	output, err := p.Message(p.Transcripts[e.Transcript], e.Output)
	firstLine, _, _ := strings.Cut(output.Text, "\n")
	if err != nil || has.AnyPart(strings.ToLower(firstLine), refusalSigns...) {
		return false, err
	}
	kept, written, err := p.survival(e, file)
	return written > 0 && 2*kept >= written, err
}
