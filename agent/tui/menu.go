package tui

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/sahilm/fuzzy"

	"smol/agent"
	"smol/internal/project"
)

// menu completes the word at the cursor: a command after /, a file after @.
type menu struct {
	commands []agent.Command
	files    []string
	word     string // with its / or @
	asked    int    // counts the rankings, which may end in any order
	ranked   int    // the one that is shown
	shown    list
}

type (
	commandsMsg []agent.Command
	filesMsg    []string
	matchesMsg  struct {
		number  int
		choices []agent.Choice
	}
)

const maxMatches = 100

func (a *app) listCommands() tea.Msg { return commandsMsg(a.session.Commands(a.ctx)) }

func (a *app) listFiles(root string) tea.Cmd {
	return func() tea.Msg {
		files, err := project.Files(a.ctx, a.env, root, project.Filter{})
		if err != nil {
			return block{kind: agent.Warning, text: "@ cannot list the files: " + err.Error()}
		}
		paths := make(filesMsg, len(files))
		for i, file := range files {
			paths[i] = file.Path
		}
		return paths
	}
}

// suggest follows the editor. Each new word lists the candidates afresh, since the agent adds files and skills.
func (a *app) suggest() tea.Cmd {
	before := a.editor.before()
	word := before[len(strings.TrimRightFunc(before, func(r rune) bool { return !unicode.IsSpace(r) })):]
	command := strings.HasPrefix(word, "/") && word == a.editor.Value()
	if !command && !strings.HasPrefix(word, "@") || a.editor.showsHistory() {
		word = ""
	}
	old := a.menu.word
	a.menu.word = word
	switch {
	case word == old:
		return nil
	case word == "":
		a.menu.shown, a.menu.ranked = list{}, a.menu.asked
		return nil
	case old != "" && old[0] == word[0]:
		return a.menu.rank()
	case command:
		return tea.Batch(a.menu.rank(), a.listCommands)
	}
	return tea.Batch(a.menu.rank(), a.listFiles(a.state.Workspace))
}

// updateMenu takes a listing or a ranking that was made in the background.
func (a *app) updateMenu(msg tea.Msg) tea.Cmd {
	m := &a.menu
	switch msg := msg.(type) {
	case commandsMsg:
		m.commands = msg
	case filesMsg:
		m.files = msg
	case matchesMsg:
		if msg.number == m.asked && m.ranked != m.asked {
			m.ranked = m.asked
			if !slices.Equal(msg.choices, m.shown.choices) {
				m.shown = list{choices: msg.choices}
			}
		}
		return nil
	}
	return m.rank()
}

// rank returns a command that matches the word against the candidates as they are now.
func (m *menu) rank() tea.Cmd {
	m.asked++
	now := *m
	return func() tea.Msg {
		found := matchesMsg{number: now.asked}
		if query, ok := strings.CutPrefix(now.word, "@"); ok {
			found.choices = matchFiles(query, now.files)
		} else if query, ok := strings.CutPrefix(now.word, "/"); ok {
			found.choices = matchCommands(query, now.commands)
		}
		return found
	}
}

func matchFiles(query string, files []string) (choices []agent.Choice) {
	for _, i := range best(query, files) {
		input := files[i]
		if strings.ContainsFunc(input, unicode.IsSpace) {
			input = `"` + input + `"`
		}
		choices = append(choices, agent.Choice{Label: files[i], Input: "@" + input})
	}
	return choices
}

func matchCommands(query string, commands []agent.Command) (choices []agent.Choice) {
	var names []string
	for _, c := range commands {
		names = append(names, c.Name)
	}
	for _, i := range best(query, names) {
		c := commands[i]
		input := "/" + c.Name
		choices = append(choices, agent.Choice{Label: input + " " + c.Hint, Detail: c.Description, Input: input})
	}
	return choices
}

// best returns the indexes of the names that match, the best first.
func best(query string, names []string) (indexes []int) {
	if query == "" {
		for i := range min(len(names), maxMatches) {
			indexes = append(indexes, i)
		}
		return indexes
	}
	matches := fuzzy.FindNoSort(query, names)
	for i, m := range matches {
		if m.Str == query {
			matches[i].Score += 1 << 20
		} else if strings.HasPrefix(m.Str[strings.LastIndex(m.Str, "/")+1:], query) {
			matches[i].Score = 1<<10 - strings.Count(m.Str, "/")
		}
	}
	slices.SortStableFunc(matches, func(a, b fuzzy.Match) int { return cmp.Compare(b.Score, a.Score) })
	for _, m := range matches[:min(len(matches), maxMatches)] {
		indexes = append(indexes, m.Index)
	}
	return indexes
}

// complete takes a key that is meant for the menu, and reports whether that used it up.
func (a *app) complete(key string) bool {
	m := &a.menu
	accepts := key == "tab" || key == "enter"
	if accepts && m.ranked != m.asked { // typed faster than it is ranked
		a.updateMenu(m.rank()())
	}
	switch {
	case len(m.shown.choices) == 0:
		return false
	case key == "esc":
		m.shown, m.ranked = list{}, m.asked
		return true
	case !accepts:
		return m.shown.move(key)
	}
	input := m.shown.choices[m.shown.selected].Input
	if input == m.word && key == "enter" {
		return false
	}
	a.editor.replace(m.word, plain(input)+" ")
	// Enter goes on to run a built-in command; a prompt waits for its request.
	isBuiltIn := func(c agent.Command) bool { return "/"+c.Name == input && c.Run != nil }
	return key == "tab" || !slices.ContainsFunc(m.commands, isBuiltIn)
}
