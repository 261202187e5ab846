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
	*agent.Ask
	list
	field     field
	searching bool
	entered   bool // Enter came before the search's answer
}

// foundMsg is the answer to a picker's search.
type foundMsg struct {
	picker *picker
	query  string
	ask    *agent.Ask
	err    error
}

func newPicker(ask *agent.Ask) *picker {
	p := &picker{Ask: ask, field: newField("type to filter")}
	switch {
	case ask.Secret != "":
		p.field.EchoMode, p.field.Placeholder = textinput.EchoPassword, "paste or type it; it stays hidden"
	case ask.Search != "":
		p.field.Placeholder, p.choices = "type to search what was said", ask.Choices
	default:
		p.filter()
	}
	return p
}

// filter keeps the choices that hold every typed word, in their order, but for one that is named in full.
func (p *picker) filter() {
	query := strings.ToLower(strings.TrimSpace(p.field.Value()))
	p.choices = slices.DeleteFunc(slices.Clone(p.Choices), func(c agent.Choice) bool {
		held := strings.ToLower(c.Label + " " + c.Detail)
		return slices.ContainsFunc(strings.Fields(query), func(word string) bool { return !strings.Contains(held, word) })
	})
	for _, best := range []func(agent.Choice) bool{
		func(c agent.Choice) bool { return query == "" && c.Current || strings.ToLower(c.Label) == query },
		func(c agent.Choice) bool { return strings.Contains(strings.ToLower(c.Label), query) },
	} {
		if p.selected = slices.IndexFunc(p.choices, best); p.selected >= 0 {
			return
		}
	}
	p.selected = 0
}

func (a *app) pick(msg tea.Msg) tea.Cmd {
	p, input := a.picker, ""
	switch key := keyOf(msg); {
	case key == "esc", key == "ctrl+c":
	case p.move(key):
		return nil
	case key != "enter" && key != "ctrl+s":
		before := p.field.Value()
		if p.field.update(msg); p.field.Value() == before {
			return nil
		} else if p.Search != "" {
			return a.search(p)
		}
		p.filter()
		return nil
	case p.searching:
		p.entered = key == "enter"
		return nil
	case p.Secret != "" && strings.TrimSpace(p.field.Value()) != "":
		input = p.Secret + " " + p.field.Value()
	case len(p.choices) == 0:
		return nil
	case key == "enter":
		input = p.choices[p.selected].Input
	default:
		if input = p.choices[p.selected].Save; input == "" {
			return nil
		}
	}
	if a.picker = nil; input == "" {
		return nil
	}
	return a.send(input)
}

// search asks the command again. One search runs at a time; found starts the next.
func (a *app) search(p *picker) tea.Cmd {
	if p.searching {
		return nil
	}
	p.searching = true
	query := p.field.Value()
	return func() tea.Msg {
		reply, err := a.session.Send(a.ctx, p.Search+" "+query, "")
		return foundMsg{p, query, reply.Ask, err}
	}
}

func (a *app) found(f foundMsg) tea.Cmd {
	p := f.picker
	if p.searching, p.list, p.Text = false, (list{}), ""; f.err != nil {
		p.Text = f.err.Error()
	} else if f.ask != nil {
		p.choices = f.ask.Choices
	}
	switch {
	case p != a.picker:
	case f.query != p.field.Value():
		return a.search(p)
	case p.entered:
		p.entered = false
		return a.pick(tea.KeyPressMsg{Code: tea.KeyEnter})
	}
	return nil
}

func (p *picker) draw(l *look) ([]string, *tea.Cursor) {
	lines := l.note(l.bold, "", p.Title)
	if p.Text != "" {
		lines = append(lines, l.note(l.muted, "", p.Text)...)
	}
	input, cursor := p.field.draw(l, l.muted.Render("› "), len(lines))
	lines = append(lines, input)
	keys := "↑↓ move · enter picks · esc closes"
	switch {
	case p.Secret != "":
		keys = "enter saves · esc closes"
	case len(p.choices) == 0:
		lines = append(lines, l.muted.Render("  Nothing matches."))
	case p.choices[p.selected].Save != "":
		keys = "enter picks · ctrl+s saves as default · esc closes"
	}
	lines = append(lines, p.list.draw(l, min(12, l.height-len(lines)-8))...)
	return append(lines, l.clip(l.muted.Render(keys))), cursor
}
