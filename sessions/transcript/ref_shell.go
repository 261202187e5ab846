package transcript

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"smol/internal/has"
)

const (
	// maxScript is the longest command line that is parsed.
	maxScript = 1 << 20
	// maxFolder is the longest path from which cd is followed, since each step copies it.
	maxFolder = 1024
)

// commandRefs returns a command line, followed by the files that it writes, moves or deletes.
func commandRefs(line, folder string) []Ref {
	line = strings.TrimSpace(line)
	if line == "" {
		return nil
	}
	s := &script{source: line, start: folder, folder: folder, refs: []Ref{{Kind: Command, Value: line}}}
	if len(line) > maxScript || !mayChangeFiles(line) {
		return s.refs
	}
	parsed, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return s.refs // It is another shell's language, or it failed there too.
	}
	for _, statement := range parsed.Stmts {
		s.statement(statement, nil)
	}
	return s.refs
}

// mayChangeFiles spares most commands the parser.
func mayChangeFiles(line string) bool {
	signs := []string{"<<", "echo ", "printf ", "mv ", "rm ", "sed ", "apply_patch"}
	return has.AnyPart(line, signs...)
}

// A script follows the commands of one command line, without running anything.
type script struct {
	source string
	start  string // where the first command runs
	folder string // where the next command runs
	refs   []Ref
}

// statement notes what a statement does to files. input is the text piped into it, and the result is
// the text that it prints; each is nil where only running the commands would tell.
func (s *script) statement(statement *syntax.Stmt, input *string) (output *string) {
	for _, redirect := range statement.Redirs {
		switch {
		case redirect.Hdoc != nil:
			input = new(s.hereDocument(redirect))
		case redirect.Op == syntax.WordHdoc:
			input = new(s.text(redirect.Word) + "\n")
		}
	}
	switch command := statement.Cmd.(type) {
	case *syntax.CallExpr:
		output = s.call(command, input)
	case *syntax.BinaryCmd:
		output = s.statement(command.X, input)
		if command.Op != syntax.Pipe {
			output = nil
		}
		output = s.statement(command.Y, output)
	case *syntax.Block:
		output = s.group(command.Stmts)
	case *syntax.Subshell:
		outside := s.folder
		output = s.group(command.Stmts)
		s.folder = outside
	case *syntax.IfClause:
		for clause := command; clause != nil; clause = clause.Else {
			s.group(clause.Then)
		}
	}
	for _, redirect := range statement.Redirs {
		if output != nil && redirectsOutput(redirect) {
			s.note(Ref{Kind: FileWritten, Added: *output}, s.text(redirect.Word))
			return nil
		}
	}
	return output
}

func (s *script) group(statements []*syntax.Stmt) *string {
	var printed []string
	for _, statement := range statements {
		if output := s.statement(statement, nil); output != nil {
			printed = append(printed, *output)
		}
	}
	if printed == nil {
		return nil
	}
	return new(strings.Join(printed, ""))
}

func redirectsOutput(redirect *syntax.Redirect) bool {
	toFile := redirect.Op == syntax.RdrOut || redirect.Op == syntax.AppOut
	return toFile && (redirect.N == nil || redirect.N.Value == "1")
}

// call is statement for a program with its arguments.
func (s *script) call(call *syntax.CallExpr, input *string) (output *string) {
	var words []string
	for _, word := range call.Args {
		words = append(words, s.text(word))
	}
	if len(words) > 1 && (words[0] == "sudo" || words[0] == "git" && !slices.Contains(words, "--cached")) {
		words = words[1:]
	}
	if len(words) == 0 {
		return nil
	}
	program, arguments := path.Base(words[0]), words[1:]
	operands := slices.DeleteFunc(slices.Clone(arguments), func(word string) bool { return word == "" || word[0] == '-' })
	switch {
	case program == "cd" && len(operands) == 1 && len(s.folder) < maxFolder:
		s.folder = resolve(s.folder, operands[0])
	case program == "echo":
		return new(echo(arguments))
	case program == "printf" && len(arguments) > 0:
		return new(printf(arguments[0], arguments[1:]))
	case program == "cat" && len(operands) == 0:
		return input
	case program == "tee" && input != nil:
		s.note(Ref{Kind: FileWritten, Added: *input}, operands...)
		return input
	case program == "apply_patch" && input != nil:
		s.refs = append(s.refs, patchRefs(*input, s.folder)...)
	case program == "apply_patch" && len(operands) == 1:
		s.refs = append(s.refs, patchRefs(operands[0], s.folder)...)
	case (program == "apply" || program == "patch") && input != nil && !slices.ContainsFunc(arguments, isTrialOrReverse):
		s.refs = append(s.refs, unifiedRefs(*input, s.folder, !slices.Contains(arguments, "-p0"))...)
	case program == "sed" && slices.ContainsFunc(arguments, func(word string) bool { return has.AnyPrefix(word, "-i", "--in-place") }):
		s.note(Ref{Kind: FileWritten}, sedFiles(arguments)...)
	case program == "rm":
		s.note(Ref{Kind: FileDeleted}, operands...)
	case program == "mv" && len(operands) > 1:
		s.move(operands[:len(operands)-1], operands[len(operands)-1])
	}
	return nil
}

// isTrialOrReverse reports whether a flag keeps git apply or patch from writing a patch's added lines.
func isTrialOrReverse(flag string) bool {
	return slices.Contains([]string{"--check", "--stat", "--numstat", "--dry-run", "-R", "--reverse"}, flag)
}

func (s *script) move(files []string, target string) {
	intoFolder := len(files) > 1 || strings.HasSuffix(target, "/") || target == "."
	for _, file := range files {
		moved := target
		if intoFolder {
			moved = path.Join(target, path.Base(file))
		}
		if old, known := s.path(file); known {
			s.note(Ref{Kind: FileMoved, Removed: old}, moved)
		}
	}
}

// note adds ref for each of the files whose path is known.
func (s *script) note(ref Ref, files ...string) {
	const maxFiles = 100 // Each may carry the same long text.
	for _, file := range files {
		if path, known := s.path(file); known && len(s.refs) <= maxFiles {
			ref.Value = path
			s.refs = append(s.refs, ref)
		}
	}
}

// path resolves a file's name. It is unknown if the shell would expand it, and a device is no file.
func (s *script) path(file string) (path string, known bool) {
	path = resolve(s.folder, file)
	return path, file != "" && !strings.ContainsAny(strings.TrimPrefix(path, s.start), "$`*?{\n") && !strings.HasPrefix(path, "/dev/")
}
