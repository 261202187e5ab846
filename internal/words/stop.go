package words

import (
	"sync"

	"smol/internal/text"
)

// IsStop reports whether a folded, unstemmed word is English too common to say what a text is about.
func IsStop(word []byte) bool { return stopWords()[string(word)] }

var stopWords = sync.OnceValue(func() map[string]bool {
	return text.Set(`
		a about also am an and any are as at be because been being but by can could d did didn do does
		doesn doing don for from had has have having he her here hers him his how i if in into is isn it
		its just ll m me might my of on or our ours re s shall she should so some such t than that the
		their theirs them then there these they this those to too us ve very was wasn we were what when
		where which while who whom whose why will with would you your yours`)
})
