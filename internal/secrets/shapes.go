package secrets

import "strings"

// A provider issues keys that start with a fixed prefix.
type provider struct {
	kind     string
	prefixes string // separated by spaces
	body     func(byte) bool
	min, max int // of the body; a max of 0 is no bound
	// looks is a further test for prefixes that also start ordinary names.
	looks func(string) bool
}

func providers() []provider {
	upperOrDigit := func(c byte) bool { return isUpper(c) || isDigit(c) }
	return []provider{
		{"an Anthropic key", "sk-ant-", isWord, 20, 0, nil},
		{"an OpenAI key", "sk-proj- sk-svcacct- sk-admin-", isWord, 20, 0, nil},
		{"an API key", "sk-", isWord, 20, 0, opaque},
		{"a model provider's key", "gsk_ xai- pplx- csk- nvapi- r8_ hf_", isWord, 30, 0, opaque},
		{"a Brave key", "BSA", isWord, 24, 32, generated},
		{"a search provider's key", "tvly- jina_", isWord, 24, 0, opaque},
		{"a Google key", "AIza", isWord, 30, 40, nil},
		{"a Google token", "ya29. GOCSPX-", isDotted, 24, 0, nil},
		{"an AWS key", "AKIA ASIA", upperOrDigit, 16, 16, nil},
		{"a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", isAlnum, 20, 0, nil},
		{"a GitHub token", "github_pat_", isWord, 30, 0, opaque},
		{"a GitLab token", "glpat- glrt- gldt- glptt-", isDotted, 20, 0, nil},
		{"a Slack token", "xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxe- xapp-", isWord, 20, 0, opaque},
		{"a webhook's secret", "hooks.slack.com/services/ discord.com/api/webhooks/", isToken, 40, 0, opaque},
		{"a Stripe key", "sk_live_ sk_test_ rk_live_ rk_test_ whsec_", isAlnum, 20, 0, nil},
		{"a SendGrid key", "SG.", isDotted, 60, 70, generated},
		{"a registry token", "npm_", isAlnum, 36, 0, opaque},
		{"a registry token", "pypi-AgE dckr_pat_ rubygems_", isWord, 26, 0, opaque},
		{"a cloud token", "dop_v1_ doo_v1_ sbp_ sb_secret_ pscale_tkn_ pscale_pw_ hvs. tskey- nfp_", isWord, 24, 0, opaque},
		{"a service token", "shpat_ shpss_ lin_api_ ntn_ figd_ PMAK- glsa_ ATATT3 sntrys_ sntryu_ lsv2_", isWord, 30, 0, opaque},
		{"a private key", "AGE-SECRET-KEY-1", upperOrDigit, 50, 0, nil},
	}
}

func (p provider) finder(prefix string) func(string, int) secret {
	return func(text string, at int) secret {
		if !strings.HasPrefix(text[at:], prefix) || !startsWord(text, at) {
			return secret{}
		}
		from := at + len(prefix)
		body := text[from:peek(text, from, p.body)]
		if len(body) < p.min || p.looks != nil && !p.looks(body) || placeholder(body) {
			return secret{}
		}
		// Short prefixes of letters alone turn up inside base64.
		if p.max > 0 && (len(body) > p.max || inBase64(text, at, from+len(body))) {
			return secret{}
		}
		return secret{p.kind, at, from + len(strings.TrimRight(text[from:run(text, from, p.body)], "."))}
	}
}

func inBase64(text string, start, end int) bool {
	return end < len(text) && (text[end] == '+' || isAlnum(text[end])) ||
		start > 1 && text[start-1] == '+' && isAlnum(text[start-2]) && text[start-2] != 'n'
}

// webToken finds a signed JWT: a header and claims, both JSON, and a signature.
func webToken(text string, at int) secret {
	// Unlike other keys, a JWT cannot start inside a run of its own alphabet,
	// so a long run is read once.
	if !strings.HasPrefix(text[at:], "eyJ") || !startsWord(text, at) || at > 0 && (text[at-1] == '-' || text[at-1] == '_') {
		return secret{}
	}
	header := run(text, at, isWord)
	if !strings.HasPrefix(text[header:], ".ey") {
		return secret{}
	}
	claims := run(text, header+1, isWord)
	if !strings.HasPrefix(text[claims:], ".") {
		return secret{}
	}
	end := run(text, claims+1, isWord)
	if end-claims <= 10 || placeholder(text[claims+1:end]) {
		return secret{}
	}
	return secret{"a JSON web token", at, end}
}

// privateKey finds the base64 lines of a PEM block, which may be cut short, or
// have line numbers, quotes or escapes between them. The BEGIN and END lines stay.
func privateKey(text string, at int) secret {
	const (
		firstGap = 120 // room for Proc-Type and Version headers
		lineGap  = 40
		lastLine = 2 * lineGap
	)
	label, _, ok := strings.Cut(text[at+len("-----"):min(len(text), at+64)], "-----")
	if !ok || !strings.Contains(label, "PRIVATE KEY") {
		return secret{}
	}
	found := secret{kind: "a private key"}
	pos := at + len(label) + 2*len("-----")
	for limit := pos + firstGap; pos < min(limit, len(text)) && !strings.HasPrefix(text[pos:], "-----"); {
		end := run(text, pos, isBase64)
		line := text[pos:end]
		switch {
		case end == pos && text[pos] == '\\':
			end = min(len(text), run(text, pos, func(c byte) bool { return c == '\\' })+1)
		case end == pos:
			end++
		case (len(line) >= 40 || len(line) >= 12 && generated(line)) && (!found.none() || !placeholder(line)):
			if found.none() {
				found.start = pos
			}
			found.end, limit = end, end+lineGap
		case !found.none() && len(line)%4 == 0 && strings.Contains(text[end:min(len(text), end+lastLine)], "-----END"):
			found.end = end
		}
		pos = end
	}
	return found
}
