package tui

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"smol/agent"
)

// A picker puts a command's question: a list to filter or search, or a secret to type.
type picker struct {
	ask       *agent.Ask
	shown     list
	field     field
	searching bool
	entered   bool // Enter came before the search's answer
}

// searchResultMsg is the answer to a picker's search.
type searchResultMsg struct {
	picker *picker
	query  string
	ask    *agent.Ask
	err    error
}

func newPicker(ask *agent.Ask) *picker {
	p := &picker{ask: ask, field: newField("type to filter")}
	switch {
	case ask.Secret != "":
		p.field.EchoMode = textinput.EchoPassword
		p.field.Placeholder = "paste or type it; it stays hidden"
	case ask.Search != "":
		p.field.Placeholder = "type to search what was said"
		p.shown.choices = ask.Choices
	default:
		p.filter()
	}
	return p
}

// filter keeps the choices that hold every typed word, in their order, and selects the closest.
func (p *picker) filter() {
	query := strings.ToLower(strings.TrimSpace(p.field.Value()))
	words := strings.Fields(query)
	choices := slices.DeleteFunc(slices.Clone(p.ask.Choices), func(c agent.Choice) bool {
		held := strings.ToLower(c.Label + " " + c.Detail)
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(held, word) })
	})
	closest := slices.IndexFunc(choices, func(c agent.Choice) bool {
		return query == "" && c.Current || strings.ToLower(c.Label) == query
	})
	if closest < 0 {
		closest = slices.IndexFunc(choices, func(c agent.Choice) bool {
			return strings.Contains(strings.ToLower(c.Label), query)
		})
	}
	p.shown = list{choices: choices, selected: max(0, closest)}
}

// pick takes a key or a paste for the picker.
func (a *app) pick(msg tea.Msg) tea.Cmd {
	p, key := a.picker, keyOf(msg)
	switch {
	case key == "esc", key == "ctrl+c":
		a.picker = nil
	case p.shown.move(key):
	case key != "enter" && key != "ctrl+s":
		return a.editQuery(msg)
	case p.searching:
		p.entered = key == "enter"
	case p.ask.Secret != "" && strings.TrimSpace(p.field.Value()) != "":
		return a.closePicker(p.ask.Secret + " " + p.field.Value())
	case len(p.shown.choices) == 0:
	case key == "enter":
		return a.closePicker(p.selected().Input)
	case p.selected().Save != "":
		return a.closePicker(p.selected().Save)
	}
	return nil
}

func (p *picker) selected() agent.Choice { return p.shown.choices[p.shown.selected] }

// closePicker sends the chosen input. A choice without one only closes the picker.
func (a *app) closePicker(input string) tea.Cmd {
	a.picker = nil
	if input == "" {
		return nil
	}
	return a.send(input)
}

func (a *app) editQuery(msg tea.Msg) tea.Cmd {
	p := a.picker
	before := p.field.Value()
	p.field.update(msg)
	switch {
	case p.field.Value() == before:
	case p.ask.Search != "":
		return a.search(p)
	default:
		p.filter()
	}
	return nil
}

// search asks the command again. One search runs at a time; showSearchResult starts the next.
func (a *app) search(p *picker) tea.Cmd {
	if p.searching {
		return nil
	}
	p.searching = true
	query := p.field.Value()
	return func() tea.Msg {
		reply, err := a.session.Send(a.ctx, p.ask.Search+" "+query, "")
		return searchResultMsg{p, query, reply.Ask, err}
	}
}

func (a *app) showSearchResult(result searchResultMsg) tea.Cmd {
	p := result.picker
	p.searching = false
	p.shown = list{}
	p.ask.Text = ""
	if result.err != nil {
		p.ask.Text = result.err.Error()
	} else if result.ask != nil {
		p.shown.choices = result.ask.Choices
	}
	switch {
	case p != a.picker:
	case result.query != p.field.Value():
		return a.search(p)
	case p.entered:
		p.entered = false
		return a.pick(tea.KeyPressMsg{Code: tea.KeyEnter})
	}
	return nil
}

func (p *picker) draw(r *renderer) ([]string, *tea.Cursor) {
	lines := r.note(r.bold, "", p.ask.Title)
	if p.ask.Text != "" {
		lines = append(lines, r.note(r.muted, "", p.ask.Text)...)
	}
	input, cursor := p.field.draw(r, r.muted.Render("› "), len(lines))
	lines = append(lines, input)
	keys := "↑↓ move · enter picks · esc closes"
	switch {
	case p.ask.Secret != "":
		keys = "enter saves · esc closes"
	case len(p.shown.choices) == 0:
		lines = append(lines, r.muted.Render("  Nothing matches."))
	case p.selected().Save != "":
		keys = "enter picks · ctrl+s saves as default · esc closes"
	}
	lines = append(lines, p.shown.draw(r, min(12, r.height-len(lines)-8))...)
	return append(lines, r.clip(r.muted.Render(keys))), cursor
}
