package sessions

import (
	"slices"
	"strconv"
	"strings"

	"smol/internal/text"
	"smol/sessions/store"
	"smol/sessions/transcript"
)

// taskReach is how many of a transcript's last messages are searched for the agent's list of tasks.
const taskReach = 2000

// listTools are the tools, in lower case, with which hosts' agents write their whole list of tasks.
var listTools = []string{"todowrite", "todo_write", "write_todos", "update_plan", "update_todo_list", "todos", "settodolist"}

// A task is an item of an agent's own list.
type task struct{ id, title, status string }

// openTasks returns the items of the agent's last list of tasks that it had not finished.
func (v *view) openTasks(t *store.Transcript, outline store.Outline) (open []string, err error) {
	var tasks []task
	for number := max(1, len(outline)-taskReach); number <= len(outline); number++ {
		shape := outline[number-1]
		// Calls with references are commands and edits, and need not be opened.
		if shape.Kind() != transcript.Call || shape.Continued() || shape.HasRefs() {
			continue
		}
		m, err := v.Message(t, number)
		if err != nil {
			return nil, err
		}
		tasks = applyCall(tasks, m.Text)
	}
	for _, item := range tasks {
		if item.status == "pending" || item.status == "in_progress" {
			open = append(open, text.OneLine(text.Printable(item.title)))
		}
	}
	return open, nil
}

// applyCall returns the tasks as a call leaves them. Claude Code's newer tools make and change one task
// at a time, and number them from 1.
func applyCall(tasks []task, call string) []task {
	tool, arguments, _ := strings.Cut(call, " ")
	tool = strings.ToLower(tool)
	switch {
	case slices.Contains(listTools, tool):
		return readList(arguments)
	case tool == "taskcreate":
		return append(tasks, task{strconv.Itoa(len(tasks) + 1), argument(arguments, "subject"), "pending"})
	case tool == "taskupdate":
		i := slices.IndexFunc(tasks, func(item task) bool { return item.id == argument(arguments, "taskId") })
		if status := argument(arguments, "status"); i >= 0 && status != "" {
			tasks[i].status = status
		}
	}
	return tasks
}

// argument returns the first line of a value from a call's text, which has "name: value" on each line.
func argument(arguments, name string) string {
	_, rest, _ := strings.Cut("\n"+arguments, "\n"+name+": ")
	value, _, _ := strings.Cut(rest, "\n")
	return value
}

// readList pairs the titles in a call's text with its statuses, in whichever order each item has them.
func readList(arguments string) (tasks []task) {
	var titles, statuses []string
	for line := range text.Lines(arguments) {
		switch name, value, _ := strings.Cut(line.Text, ": "); name {
		case "status":
			statuses = append(statuses, value)
		case "step", "description", "title":
			titles = append(titles, value)
		case "id", "priority", "activeForm", "active_form", "explanation", "merge":
		default: // An argument named content stands without its name.
			titles = append(titles, line.Text)
		}
	}
	for i := range min(len(titles), len(statuses)) {
		tasks = append(tasks, task{title: titles[i], status: statuses[i]})
	}
	return tasks
}
