package tools

import (
	"context"
	"encoding/json"
	"fmt"

	"smol/internal/text"
)

// maxReply is the most characters in any reply. Hosts cut or file away longer ones.
const maxReply = 10_000

// Handler runs a call whose arguments have been checked.
type Handler func(ctx context.Context, args map[string]any) (string, error)

// typed adapts a function that takes its arguments as a struct with json tags.
func typed[A any](call func(context.Context, A) (string, error)) Handler {
	return func(ctx context.Context, args map[string]any) (string, error) {
		var a A
		data, err := json.Marshal(args)
		if err == nil {
			err = json.Unmarshal(data, &a)
		}
		if err != nil {
			return "", err
		}
		return call(ctx, a)
	}
}

// Run makes one call with the arguments as a model sent them. Every failure,
// a panic included, comes back as text for the model.
func (t Tool) Run(ctx context.Context, arguments []byte) (reply string, failed bool) {
	defer func() {
		if r := recover(); r != nil {
			reply = fmt.Sprintf("Error: a fault in smol stopped %s: %v. The other tools still work.", t.Name, r)
			failed = true
		}
		reply = text.Clip(reply, maxReply)
	}()
	args, err := decodeArguments(t.Params, arguments)
	if err != nil {
		return fmt.Sprintf("Error: %v; nothing was done. A valid call: %s", err, t.Example), true
	}
	if reply, err = t.Call(ctx, args); err != nil {
		return "Error: " + err.Error(), true
	}
	return reply, false
}
