package command

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"smol/agent/history"
	"smol/agent/internal/undo"
	"smol/internal/markdown"
	"smol/internal/notice"
)

// maxCalls is how many of the calls that cannot be undone are named.
const maxCalls = 8

const notUndone = "What these calls changed cannot be undone:"

// undo takes back the latest turn that wrote files. If that is not the last turn, it asks first; the answer is the turn's id.
func (s *Set) undo(ctx context.Context, confirmed string) (reply Reply, err error) {
	err = s.Queue.WhenIdle(func() error {
		turns := undo.Turns(s.Conversation.Log())
		i := slices.IndexFunc(turns, func(turn *undo.Turn) bool { return len(turn.Paths()) > 0 })
		var lastCalls string
		if i != 0 && len(turns) > 0 && turns[0].Last {
			lastCalls = " " + notUndone + " " + strings.Join(nameCalls(turns[0].Calls), ", ") + "."
		}
		if i < 0 {
			return errors.New("there is no write or edit to undo." + lastCalls)
		}
		turn := turns[i]
		if confirmed == "" && turn.Last || confirmed == turn.ID {
			return s.undoTurn(ctx, turn)
		}
		details := fmt.Sprintf("%q wrote %s.%s", turn.Prompt, strings.Join(turn.Paths(), ", "), lastCalls)
		reply = confirm("Undo an earlier turn?", details, "Undo", "/undo "+turn.ID)
		return nil
	})
	return reply, err
}

func (s *Set) undoTurn(ctx context.Context, turn *undo.Turn) error {
	outcomes, err := turn.Undo(ctx, s.Workspace)
	report := ""
	for _, outcome := range outcomes {
		report += "- " + s.describeOutcome(outcome) + "\n"
	}
	if len(turn.Calls) > 0 {
		report += "\n" + notUndone + "\n\n- " + strings.Join(nameCalls(turn.Calls), "\n- ") + "\n"
	}
	s.Printer.Outputf("Undo of %s:\n\n%s", markdown.CodeSpan(turn.Prompt), report)
	note := fmt.Sprintf("%s the user has undone your writes and edits for %q:\n%s", notice.Reminder, turn.Prompt, report)
	return errors.Join(err, s.Conversation.Log().Append(history.Note(note)))
}

func (s *Set) describeOutcome(outcome undo.Outcome) string {
	file := markdown.CodeSpan(outcome.Path)
	var line string
	switch {
	case outcome.Err != nil:
		line = fmt.Sprintf("Left %s as it is: %v.", file, outcome.Err)
	case outcome.Already:
		line = file + " was already as it had been before the turn."
	case outcome.Partial:
		line = "Restored " + file + " only as far back as a change that was made to it during the turn."
	case outcome.Removed:
		line = "Removed " + file + "."
	default:
		line = "Restored " + file + "."
	}
	if outcome.Earlier != "" {
		line += " Its text from before the turn is in " + markdown.CodeSpan(s.Env.Tilde(outcome.Earlier)) + "."
	}
	return line
}

func nameCalls(calls []string) (named []string) {
	for _, call := range calls[:min(len(calls), maxCalls)] {
		named = append(named, markdown.CodeSpan(call))
	}
	if len(calls) > maxCalls {
		named = append(named, fmt.Sprintf("and %d more", len(calls)-maxCalls))
	}
	return named
}
