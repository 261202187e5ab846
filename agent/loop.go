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
func (c *conversation) loop(ctx context.Context) error {
	var repeats repeatCounter
	steps := c.parts.settings.Get().Steps
	for range steps {
		if err := c.prepare(ctx); err != nil {
			return err
		}
		reply, err := c.ask(ctx)
		if err != nil {
			return err
		}
		calls := reply.Content.Of(history.BlockCall)
		cutOff := reply.StopReason == history.Length
		if len(calls) == 0 && cutOff {
			return errors.New("the reply was cut off at the model's output limit")
		}
		if len(calls) == 0 && (c.isSubagent() || !c.parts.queue.HasSteering()) {
			return nil
		}
		if err := c.callAll(ctx, calls, cutOff); err != nil {
			return err
		}
		if repeats.add(calls) == maxRepeats {
			return fmt.Errorf("stopped: the model made the same %s call %d times in a row", calls[0].Name, maxRepeats)
		}
	}
	return fmt.Errorf("stopped at the limit of %d steps; say \"continue\" to go on", steps)
}

// A repeatCounter notices a model that is stuck.
type repeatCounter struct {
	last  string
	count int
}

// add returns how many times in a row these calls have been made. Waiting for a background job is no repeat.
func (r *repeatCounter) add(calls []history.Block) int {
	var key string
	for _, block := range calls {
		call := Call{Args: block.Args()}
		if block.Name != "bash" || call.Int("job") == 0 {
			key += fmt.Sprint(block.Name, call.Args)
		}
	}
	if key == "" || key != r.last {
		r.last, r.count = key, 0
	}
	r.count++
	return r.count
}
