package query

import (
	"regexp"
	"strings"
	"sync"

	"smol/internal/words"
)

// An Intent is the kind of answer that a query asks for, as far as its English tells.
type Intent struct {
	Error     bool // it is, or holds, a program's error message
	Why       bool // it asks for a cause or a reason
	UserWords bool // it asks what the user said or wanted

	errorText string // the message, without what was typed around it
	verb      string // by which it asks for the user's words
}

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)` + expression) })
}

var (
	why       = pattern(`\b(?:why|reason|rationale|how come|what (?:made|caused|broke)|root cause)\b`)
	userWords = pattern(`\b(?:(?:I|the user)(?: \w+)? ` +
		`(say|said|ask|asked|want|wanted|tell|told|insist|insisted|request|requested|prefer|preferred|mention|mentioned)` +
		`|(?:my|the user's) (stance|opinion|instructions?|preferences?|feedback|wish|words))\b`)
)

func intentOf(typed string) Intent {
	intent := Intent{Why: why().MatchString(typed)}
	intent.errorText = messageIn(typed)
	intent.Error = intent.errorText != ""
	if found := userWords().FindStringSubmatch(typed); found != nil {
		intent.UserWords = true
		intent.verb = strings.ToLower(found[1] + found[2])
	}
	return intent
}

// isFraming reports whether a folded word only frames the question, and says nothing of its matter.
func (i Intent) isFraming(word []byte) bool { return words.IsStop(word) || string(word) == i.verb }
