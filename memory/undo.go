package memory

import (
	"context"
	"strings"

	"smol/internal/config"
	"smol/internal/safefile"
	"smol/internal/text"
	"smol/memory/internal/page"
)

// Undo takes back a change to memory, skills, wiki or plans, as
// [safefile.Store.Undo] does. An entry or a tick is taken back also where other
// entries or tasks of its file have changed since.
func Undo(ctx context.Context, env config.Env, number int) (safefile.Record, error) {
	return safefile.New(env.Data(), env.Now).WithRevert(revert).Undo(ctx, number)
}

func revert(format string, before, after, now []byte) ([]byte, bool) {
	old, changed := text.Decode(before), text.Decode(after)
	switch format {
	case page.Entries:
		return page.List{Split: split, Separator: Delimiter}.Revert(old, changed, now)
	case page.Items:
		if strings.TrimSpace(old) == "" {
			old, _, _ = strings.Cut(changed, "\n") // a page that stays keeps its title
		}
		return page.List{Split: page.SplitItems, Separator: "\n"}.Revert(old, changed, now)
	}
	return nil, false
}
