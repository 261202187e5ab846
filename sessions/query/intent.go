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
	// errorStart finds "TypeError: ", "error[E0308]: " and "failed to fetch: ", or else a complaint after a colon.
	errorStart = pattern(`\b(?:\w*error|\w*exception|fatal|panic|warning|fail|failed|traceback)` +
		`(?: ?\[\w+\]| [a-z]*\d+| to [^:\n]{1,40})?:\s|\berr! ` +
		`|\S+ +\S+: .*\b(?:refused|denied|not found|no such|timed out|exceeded|unexpected|invalid|cannot|undefined)\b`)
	// errorEnd finds where a person's own words begin after a message.
	errorEnd  = pattern(`\n|,? (?:when|while|after|what|why|how) `)
	why       = pattern(`\b(?:why|reason|rationale|how come|what (?:made|caused|broke)|root cause)\b`)
	userWords = pattern(`\b(?:(?:I|the user)(?: \w+)? ` +
		`(say|said|ask|asked|want|wanted|tell|told|insist|insisted|request|requested|prefer|preferred|mention|mentioned)` +
		`|(?:my|the user's) (stance|opinion|instructions?|preferences?|feedback|wish|words))\b`)
)

func intentOf(typed string) Intent {
	intent := Intent{Why: why().MatchString(typed)}
	if start := errorStart().FindStringIndex(typed); start != nil {
		end := len(typed)
		if found := errorEnd().FindStringIndex(typed[start[1]:]); found != nil {
			end = start[1] + found[0]
		}
		intent.Error, intent.errorText = true, typed[start[0]:end]
	}
	if found := userWords().FindStringSubmatch(typed); found != nil {
		intent.UserWords = true
		intent.verb = strings.ToLower(found[1] + found[2])
	}
	return intent
}

// isFraming reports whether a folded word only frames the question, and says nothing of its matter.
func (i Intent) isFraming(word []byte) bool { return words.IsStop(word) || string(word) == i.verb }

// ErrorTerms returns the words of the query's error message that would be the same each time it
// came up: those that are no part of a number, an id or a folder's path.
func (e *Expression) ErrorTerms() (terms Mask) {
	for token := range strings.FieldsSeq(e.Intent.errorText) {
		if strings.ContainsAny(token, `/\`) {
			continue
		}
		for _, m := range e.Mentions(token) {
			if t := e.Terms[m.Term]; !t.Part && !t.Hash && !t.IsNumber() {
				terms |= 1 << m.Term
			}
		}
	}
	return terms
}
