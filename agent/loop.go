package agent

import (
	"context"
	"errors"
	"fmt"

	"smol/agent/history"
)

// maxRepeats is how many times in a row the model may make the same calls.
const maxRepeats = 5

// loop is the agent: ask the model, run the tools that it calls, and go round until it calls none.
func (t *thread) loop(ctx context.Context) error {
	var last string
	var repeats int
	for range t.s.settings.Steps {
		if err := t.prepare(ctx); err != nil {
			return err
		}
		reply, err := t.ask(ctx)
		if err != nil {
			return err
		}
		calls := reply.Content.Of(history.BlockCall)
		if len(calls) == 0 && reply.StopReason == history.Length {
			return errors.New("the reply was cut off at the model's output limit")
		} else if len(calls) == 0 {
			return nil
		}
		if err := t.callAll(ctx, calls, reply.StopReason == history.Length); err != nil {
			return err
		}
		if now := fingerprint(calls); now != last || now == "" {
			last, repeats = now, 0
		}
		if repeats++; repeats == maxRepeats {
			return fmt.Errorf("stopped: the model made the same %s call %d times in a row", calls[0].Name, maxRepeats)
		}
	}
	return fmt.Errorf("stopped at the limit of %d steps; say \"continue\" to go on", t.s.settings.Steps)
}

// fingerprint is the same for the same calls. Waiting for a background job is no repeat, and has none.
func fingerprint(calls []history.Block) (print string) {
	for _, call := range calls {
		if args := call.Args(); call.Name != "bash" || (&Call{Args: args}).Int("job") == 0 {
			print += fmt.Sprint(call.Name, args)
		}
	}
	return print
}
