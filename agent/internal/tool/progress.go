package tool

import "context"

type progressKey struct{}

// WithProgress returns a context under which Progress calls show.
func WithProgress(ctx context.Context, show func(latest string)) context.Context {
	return context.WithValue(ctx, progressKey{}, show)
}

// Progress shows the user the latest output of the call that runs under ctx, in place of what it showed before.
func Progress(ctx context.Context, latest string) {
	if show, ok := ctx.Value(progressKey{}).(func(string)); ok {
		show(latest)
	}
}
