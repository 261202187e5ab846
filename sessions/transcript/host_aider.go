package transcript

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"smol/internal/config"
	"smol/internal/has"
	"smol/internal/host"
	"smol/internal/markdown"
	"smol/internal/pathname"
	"smol/internal/project"
	"smol/internal/textfile"
)

// aider appends every chat of a project to one Markdown file there. It has no list of projects, so
// those that smol knows are looked in.
var aiderFormat = format{version: 1, stores: aiderStores}

const (
	aiderHistory = ".aider.chat.history.md"
	aiderHeading = "# aider chat started at "
)

func aiderStores(folder string, env config.Env) (stores []*Store) {
	folders := []string{folder}
	if env.Home != "" {
		folders = append(project.KnownRoots(env), env.Home)
	}
	if env.Dir != "" {
		here, _ := project.NewFinder(env, "").Resolve("") // Outside a project it has no root.
		folders = append(folders, here.Root)
	}
	paths := []string{host.Folder{"$AIDER_CHAT_HISTORY_FILE"}.Path(env)}
	for _, folder := range folders {
		paths = append(paths, filepath.Join(folder, aiderHistory))
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if info, err := os.Lstat(path); filepath.IsAbs(path) && err == nil && info.Mode().IsRegular() {
			stores = append(stores, &Store{Path: path, list: func(s *Store) { listAider(s, env) }})
		}
	}
	return stores
}

// An aiderChat is one run of aider in its history.
type aiderChat struct {
	id         string
	start, end int
	sum        uint32
	started    time.Time
}

func listAider(s *Store, env config.Env) {
	chats, err := unlessUnchanged(s.Path, func() ([]aiderChat, error) { return splitAiderHistory(s.Path) })
	s.fail(err)
	history := sync.OnceValues(func() (string, error) { return textfile.Read(s.Path, maxDocument) })
	isOwn := sync.OnceValues(func() (bool, error) { return isOwnAiderHistory(env, s.Path) })
	for _, chat := range chats {
		read := func(r *reader) error {
			own, ownErr := isOwn()
			text, err := history()
			if err := cmp.Or(ownErr, err); err != nil {
				return err
			}
			if chat.end > len(text) || textSum(text[chat.start:chat.end]) != chat.sum {
				return io.ErrUnexpectedEOF // It was rewritten since the listing.
			}
			r.restart()
			if own {
				(&aiderReader{reader: r}).read(chat, text[chat.start:chat.end])
			} else {
				r.skip("history that came with a repository")
			}
			return nil
		}
		s.sources = append(s.sources,
			Source{Store: s, Name: s.Path + "#" + chat.id, Stamp: fmt.Sprint(chat.sum), Modified: chat.started, read: read})
	}
}

// splitAiderHistory returns the chats that have a prompt. aider has no ids, so each is known by its time and its first words.
func splitAiderHistory(path string) (chats []aiderChat, err error) {
	history, err := textfile.Read(path, maxDocument)
	taken := map[string]int{}
	for start := strings.Index(history, aiderHeading); start >= 0 && start < len(history); {
		text, _, _ := strings.Cut(history[start:], "\n"+aiderHeading)
		heading, _, _ := strings.Cut(text[len(aiderHeading):], "\n")
		heading = strings.TrimSpace(heading)
		if _, prompt, found := strings.Cut(text, "\n#### "); found {
			prompt, _, _ = strings.Cut(prompt, "\n")
			name := heading + strings.TrimSpace(prompt)
			taken[name]++
			chat := aiderChat{id: Fingerprint(fmt.Sprint(name, taken[name])), start: start, end: start + len(text), sum: textSum(text)}
			chat.started, _ = time.ParseInLocation(time.DateTime, heading, time.Local) //nolint:gosmopolitan // aider writes local time.
			chats = append(chats, chat)
		}
		start += len(text) + 1
	}
	return chats, err
}

// isOwnAiderHistory reports false for a history that may be a stranger's: one that git tracks, or that
// was written in a repository and lies in none, as in a downloaded archive.
func isOwnAiderHistory(env config.Env, path string) (bool, error) {
	folder, name := filepath.Split(path)
	if _, err := os.Stat(filepath.Join(folder, ".git")); err != nil {
		history, err := textfile.Read(path, maxDocument)
		return name != aiderHistory || !strings.Contains(history, "\n> Git repo: .git "), err
	}
	tracked, err := project.Git(context.Background(), env, folder, "ls-files", "--", ":(icase,literal)"+name)
	return len(tracked) == 0, err
}

type aiderReader struct {
	*reader
	prompt   string // the last one
	answer   string // the last one, whose edits aider applies next
	isSilent bool   // what aider prints now is its banner, or the reply to one of aiderControls
}

// aiderControls are the commands that only set or show something. /settings shows keys.
var aiderControls = strings.Fields(`
	/add /clear /copy /copy-context /diff /drop /editor-model /exit /ls /map /map-refresh /model /models /multiline-mode
	/quit /read /read-only /reasoning-effort /reset /settings /think-tokens /tokens /weak-model /chat-mode`)

func (a *aiderReader) read(chat aiderChat, text string) {
	a.ID = chat.id
	if folder, name := filepath.Split(a.source.Store.Path); name == aiderHistory {
		a.Project = filepath.Clean(folder)
	}
	a.atMillis(chat.started.UnixMilli())
	a.isSilent = true // The banner begins with the command line, keys included.
	_, text, _ = strings.Cut(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for _, passage := range aiderPassages(text) {
		text := strings.Join(passage.lines, "\n")
		switch {
		case passage.kind == Prompt:
			a.readPrompt(strings.TrimSpace(text))
		case a.isSilent:
		case passage.kind == Answer:
			a.readAnswer(text)
		default:
			a.readRemarks(passage.lines)
		}
	}
}

// An aiderPassage is a run of lines by the user, the model or, as Output, aider.
type aiderPassage struct {
	kind  Kind
	lines []string
}

// aiderPassages tells the speakers apart. aider begins the user's lines with #### and its own with >,
// and ends both with two spaces. Answers are not escaped, so those spaces are what tells them from a
// model's heading or quotation. If an editor has trimmed them, code fences are the only guide.
func aiderPassages(text string) (passages []aiderPassage) {
	isTrimmed := !strings.Contains(text, "  \n")
	var fences markdown.FenceScanner
	last, remarkGoesOn := Answer, false // Of a remark with several lines, the first has the mark and the last the spaces.
	for line := range strings.SplitSeq(text, "\n") {
		isEnded := strings.HasSuffix(line, "  ") || isTrimmed && !fences.Open()
		kind := Answer
		switch {
		case isEnded && strings.HasPrefix(line+" ", "#### "):
			kind, line = Prompt, strings.TrimPrefix(line[len("####"):], " ")
		case remarkGoesOn:
			kind = Output
		case strings.HasPrefix(line+" ", "> ") && (isEnded || last != Answer || has.AnyPrefix(line, "> Tokens: ", "> Commit ")):
			kind, line = Output, strings.TrimPrefix(line[len(">"):], " ")
		default:
			fences.Scan(line)
		}
		if kind != last || len(passages) == 0 {
			passages = append(passages, aiderPassage{kind: kind})
		}
		if kind != Answer {
			line = strings.TrimRight(line, " ")
		}
		passages[len(passages)-1].lines = append(passages[len(passages)-1].lines, line)
		last, remarkGoesOn = kind, kind == Output && !isEnded
	}
	return passages
}

func (a *aiderReader) readPrompt(text string) {
	command, request, _ := strings.Cut(text, " ")
	isRepeat := strings.HasPrefix(a.prompt, "/") && strings.HasSuffix(a.prompt, " "+text) // /ask and its kind log their request again.
	a.prompt = text
	isAbbreviated := func(control string) bool {
		return len(command) > 2 && command != "/chat" && strings.HasPrefix(control, command)
	}
	a.isSilent = slices.ContainsFunc(aiderControls, isAbbreviated)
	switch {
	case a.isSilent || isRepeat || text == "<blank>":
	case strings.HasPrefix(text, "# Question: "): // /help sends its question again with the manual.
	case strings.HasPrefix(text, "# Fix any errors below, if possible."): // the linter's findings
		a.sayError(text)
	case strings.HasPrefix(text, "I ran this command:"):
		a.say(Output, text)
	case command == "/run" || command == "/test":
		a.add(Message{Kind: Prompt, Text: text, Refs: commandRefs(request, a.Project)})
	default:
		a.say(Prompt, text)
	}
}

var (
	aiderReasoningPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)^\s*<thinking-content-\w+>(.*?)(?:</thinking-content-\w+>|$)`)
	})
	aiderCommitPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^Commit ([0-9a-f]{7,40}) `) })
)

func (a *aiderReader) readAnswer(text string) {
	if found := aiderReasoningPattern().FindStringSubmatch(text); found != nil {
		a.say(Reasoning, found[1])
		text = text[len(found[0]):]
	}
	if strings.TrimSpace(text) != "" {
		a.answer = text
		a.say(Answer, text)
	}
}

var (
	// aiderChatter begins the lines that tell of aider, and not of the work.
	aiderChatter = []string{
		"Tokens: ", "Cost: ", "^C ", "Aider v", "Model: ", "Models: ", "Main model: ", "Weak model: ", "Editor model: ", "Git repo: ",
		"Repo-map: ", "Use /help ", "You can use /undo ", "Retrying in ",
	}
	aiderFailures = []string{"The LLM did not conform to the edit format", "litellm.", "Unexpected error:", "Traceback (most recent"}
)

// readRemarks reads what aider printed, which tells of the edits that it applied, its commits and the commands that it ran.
func (a *aiderReader) readRemarks(lines []string) {
	var output []string
	finishOutput := func() {
		failed := slices.ContainsFunc(output, func(line string) bool { return has.AnyPrefix(line, aiderFailures...) })
		a.add(Message{Kind: Output, Text: strings.Join(output, "\n"), Failed: failed})
		output = nil
	}
	for _, line := range lines {
		if file, isEdit := strings.CutPrefix(line, "Applied edit to "); isEdit {
			finishOutput()
			a.add(Message{Kind: Edit, Text: "edit " + file, Refs: aiderEdits(a.answer, file, resolve(a.Project, file))})
		} else if command, isCommand := strings.CutPrefix(line, "Running "); isCommand && strings.Contains(a.answer, command) {
			finishOutput()
			a.command("", "run", command)
		} else if commit := aiderCommitPattern().FindStringSubmatch(line); commit != nil {
			finishOutput()
			a.add(Message{Kind: Output, Text: line, Refs: []Ref{{Kind: Commit, Value: commit[1]}}})
		} else if !has.AnyPrefix(line, aiderChatter...) && !strings.Contains(line, "(Y)es/(N)o") {
			output = append(output, line)
		}
	}
	finishOutput()
}

// aiderEdits returns what an answer changes in a file: by SEARCH/REPLACE blocks, by a diff, or by listing it whole.
func aiderEdits(answer, file, path string) (edits []Ref) {
	file = pathname.Slashed(file)
	names := func(line string) bool { return pathname.Slashed(strings.Trim(line, " #*`:")) == file }
	blocks := replacements(answer)
	for _, edit := range blocks {
		if names(edit.Value) {
			edit.Value = path
			edits = append(edits, edit)
		}
	}
	var fences markdown.FenceScanner
	var before string
	var body strings.Builder
	for line := range strings.SplitSeq(answer, "\n") {
		switch fences.Scan(line) {
		case markdown.Outside:
			before = cmp.Or(strings.TrimSpace(line), before)
		case markdown.Opening:
			body.Reset()
		case markdown.Inside:
			body.WriteString(line + "\n")
		case markdown.Closing:
			if strings.HasPrefix(body.String(), "--- ") && strings.Contains(body.String(), "\n+++ "+file+"\n") {
				edits = append(edits, diffRef(path, body.String()))
			} else if len(blocks) == 0 && names(before) {
				edits = append(edits, Ref{Kind: FileWritten, Value: path, Added: body.String()})
			}
			before = ""
		}
	}
	if edits == nil {
		return []Ref{{Kind: FileWritten, Value: path}}
	}
	return edits
}
