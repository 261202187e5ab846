package safefile

import "context"

// An Author says where a change came from. Either part may be unknown.
type Author struct {
	Host    string `json:"host,omitempty"`    // as it names itself
	Project string `json:"project,omitempty"` // the root of the project that it worked in
}

type authorKey struct{}

// WithAuthor returns a context whose changes are recorded as author's.
func WithAuthor(ctx context.Context, author Author) context.Context {
	return context.WithValue(ctx, authorKey{}, author)
}

func authorOf(ctx context.Context) Author {
	author, _ := ctx.Value(authorKey{}).(Author)
	return author
}
