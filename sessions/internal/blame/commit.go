package blame

import (
	"context"
	"slices"
	"strings"
)

const (
	// maxCommitFiles is how many files of a commit are looked at, and maxCommitLines how many lines of each.
	maxCommitFiles, maxCommitLines = 40, 40
)

// A hunkedFile is what a commit's patch shows of one file afterwards.
type hunkedFile struct {
	path, origin string
	text         strings.Builder
	lineCount    int
	added        map[int]bool // by the numbers of lines in text
}

// CommitLines returns a sample of the lines that a commit added, each with the edit that most likely made it.
// It returns none if the repository has no such commit.
func (p *Project) CommitLines(ctx context.Context, hash string) (all []Line, err error) {
	commit, files := p.show(ctx, hash)
	for _, f := range files[:min(len(files), maxCommitFiles)] {
		text := flatten(f.text.String())
		p.texts[f.path] = text // Today's file may have lost the commit's lines.
		added := slices.DeleteFunc(text.numbered(1, text.lineCount()), func(l Line) bool { return !f.added[l.Number] })
		var lines []Line
		for i := 0; i < len(added); i += len(added)/maxCommitLines + 1 {
			added[i].Commit = commit
			lines = append(lines, added[i])
		}
		edits, err := p.editsOf(f.path, []name{{f.origin, commit.Deadline()}})
		if err != nil {
			return nil, err
		}
		if err := p.attribute(text, lines, edits); err != nil {
			return nil, err
		}
		all = append(all, lines...)
	}
	return all, nil
}

// show returns a commit and the files to which it added lines. A merge is compared with its first parent.
func (g git) show(ctx context.Context, hash string) (c Commit, files []*hunkedFile) {
	out := g.run(ctx, "log", "-1", "--patch", "-m", "--first-parent", "--format=%H %at %ct", "--find-renames",
		"--no-textconv", "--no-ext-diff", "--no-color", "--no-prefix", "--unified=3", "--submodule=short", "--root", hash+"^{commit}", "--")
	head, patch, _ := strings.Cut(out, "\n")
	fields := strings.Fields(head)
	if len(fields) != 3 {
		return c, nil
	}
	c = Commit{Hash: fields[0], Authored: milliseconds(fields[1]), Committed: milliseconds(fields[2])}
	for section := range strings.SplitSeq(patch, "\ndiff --git ") {
		if f := parseSection(section); len(f.added) > 0 {
			files = append(files, f)
		}
	}
	return c, files
}

// parseSection reads the part of a patch that is about one file.
func parseSection(section string) *hunkedFile {
	f := &hunkedFile{added: map[int]bool{}}
	header, hunks, _ := strings.Cut(section, "\n@@")
	for line := range strings.Lines(header) {
		if name, ok := strings.CutPrefix(line, "+++ "); ok {
			f.path = unquote(name)
		} else if name, ok := strings.CutPrefix(line, "rename from "); ok {
			f.origin = unquote(name)
		}
	}
	if f.origin == "" {
		f.origin = f.path
	}
	for line := range strings.Lines("@@" + hunks) {
		if line[0] != '+' && line[0] != ' ' {
			continue
		}
		f.text.WriteString(strings.TrimSuffix(line[1:], "\n") + "\n")
		f.lineCount++
		if line[0] == '+' {
			f.added[f.lineCount] = true
		}
	}
	return f
}
