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
	Question  bool
	Why       bool // it asks for a cause or a reason
	UserWords bool // it asks what the user said or wanted

	verb string // by which it asks for the user's words
}

var intentPatterns = sync.OnceValue(func() (p struct{ error, question, why, userWords *regexp.Regexp }) {
	p.error = regexp.MustCompile(`(?i)(?:^|\W)(?:\w*error|\w*exception|fatal|panic|warning|err!?|fail|failed|traceback)` +
		`(?: ?\[\w+\]| [a-z]*\d+| to [^:\n]{1,40})?:\s` +
		`|\S\s+\S+:\s.*\b(?:refused|denied|not found|no such|timed out|exceeded|unexpected|invalid|cannot|undefined)\b`)
	p.question = regexp.MustCompile(`(?i)(?:^|, )(?:why|how|what|which|where|when|who|did|do|does|is|was|were|have|has)\b|\?\s*$`)
	p.why = regexp.MustCompile(`(?i)\b(?:why|reason|rationale|how come|what (?:made|caused|broke)|root cause)\b`)
	p.userWords = regexp.MustCompile(`(?i)\b(?:(?:I|the user)(?: \w+)? ` +
		`(say|said|ask|asked|want|wanted|tell|told|insist|insisted|request|requested|prefer|preferred|mention|mentioned)` +
		`|(?:my|the user's) (stance|opinion|instructions?|preferences?|feedback|wish|words))\b`)
	return p
})

func intentOf(typed string) Intent {
	p := intentPatterns()
	intent := Intent{Error: p.error.MatchString(typed), Question: p.question.MatchString(typed), Why: p.why.MatchString(typed)}
	if found := p.userWords.FindStringSubmatch(typed); found != nil {
		intent.UserWords = true
		intent.verb = strings.ToLower(found[1] + found[2])
	}
	return intent
}

// isFraming reports whether a folded word only frames the question, and says nothing of its matter.
func (i Intent) isFraming(word []byte) bool { return words.IsStop(word) || string(word) == i.verb }
