package secrets

import "strings"

// A shape is a kind of key that starts with a fixed prefix.
type shape struct {
	kind     string
	prefixes string // separated by spaces
	body     *class
	min, max int // of the body; a max of 0 is no bound
}

var shapes = []shape{
	{"an Anthropic key", "sk-ant-", dashed, 20, 0},
	{"an OpenAI key", "sk-proj- sk-svcacct- sk-admin-", dashed, 20, 0},
	{"an API key", "sk- sk_", dashed, 20, 0},
	{"a model provider's key", "gsk_ xai- pplx- csk- nvapi- r8_ hf_ api_org_ pcsk_ lsv2_", dashed, 30, 0},
	{"a Brave key", "BSA", dashed, 24, 32},
	{"a search provider's key", "tvly- jina_ apify_api_", dashed, 24, 0},
	{"a Google key", "AIza", dashed, 30, 40},
	{"a Google token", "ya29. GOCSPX- 1//0", dotted, 24, 0},
	{"an AWS key", "AKIA ASIA ABIA ACCA", upperOrDigit, 16, 16},
	{"an AWS key", "ABSK bedrock-api-key-", base64Char, 100, 0},
	{"an Alibaba key", "LTAI", alnum, 16, 21},
	{"a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", alnum, 20, 0},
	{"a GitHub token", "github_pat_", dashed, 30, 0},
	{"a GitLab token", "glpat- glrt- gldt- glptt- glcbt- glft- glffct- glimt- glagent- gloas- glsoat- GR1348941", dotted, 20, 0},
	{"a Slack token", "xoxb- xoxp- xoxa- xoxr- xoxs- xoxo- xoxc- xoxe- xapp-", dashed, 20, 0},
	{"a webhook's secret", "hooks.slack.com/ discord.com/api/webhooks/ discordapp.com/api/webhooks/", tokenChar, 40, 0},
	{"a webhook's secret", "webhook.office.com/webhookb2/", bareChar, 80, 0},
	{"a payment key", "sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_ whsec_", alnum, 16, 0},
	{"a payment key", "sq0atp- sq0csp- FLWSECK- FLWSECK_TEST-", dashed, 22, 0},
	{"a Meta token", "EAAC EAAM", alnum, 100, 400},
	{"a Square token", "EAAA", dashed, 60, 60},
	{"a shop's token", "shpat_ shpss_ shpca_ shppa_ shippo_live_ shippo_test_ duffel_live_ duffel_test_", dashed, 30, 0},
	{"a shop's token", "EZAK EZTK", alnum, 54, 54},
	{"a SendGrid key", "SG.", dotted, 60, 70},
	{"a mail service's key", "xkeysib-", dashed, 60, 0},
	{"a Mailgun key", "key-", hex, 32, 32},
	{"a registry token", "npm_ CLOJARS_", alnum, 36, 0},
	{"a registry token", "pypi-AgE dckr_pat_ dckr_oat_ rubygems_", dashed, 26, 0},
	{"a registry token", "AKCp cmVmdGtu", alnum, 56, 69},
	{"a cloud token", "dop_v1_ doo_v1_ dor_v1_ sbp_ sb_secret_ tskey- nfp_ HRKU- fo1_ pul- pnu_ tk-us- sha256~", dashed, 24, 0},
	{"a cloud token", "pscale_tkn_ pscale_pw_ pscale_oauth_ hvs. hvb. dp.pt. dp.st. dp.ct. dp.sa. dt0c01. atlasv1.", dotted, 24, 0},
	{"a cloud token", "fm1a_ fm1r_ fm2_ ops_eyJ glc_ eyJrIjoi sntrys_", base64Char, 32, 0},
	{"a Databricks token", "dapi", hex, 32, 32},
	{"a 1Password key", "A3-", dashed, 36, 38},
	{"a service token", "lin_api_ ntn_ figd_ figp_ PMAK- glsa_ ATATT3 sntryu_ sgp_ phx_ rdme_ fio-u- p8e- CFPAT-", dashed, 30, 0},
	{"a service token", "CCIPAT_ bkua_ BBDC- sqp_ squ_ sqa_ sqco_ NRAK- NRII- NRIQ- pat-na1- pat-eu1- rootly_", dashed, 25, 0},
	{"a service token", "aio_ ddp_ ddw_ ramp_sec_ s-s4t2ud- s-s4t2af- flb_live_ shltm_ slk_", alnum, 20, 0},
	{"a service token", "sm_aat_ sm_pat_ sm_sat_", alnum, 16, 0},
	{"a service token", "sk.eyJ sl.u. v1.0-", dotted, 70, 0},
	{"an Octopus key", "API-", upperOrDigit, 26, 26},
	{"a private key", "AGE-SECRET-KEY-1", upperOrDigit, 50, 0},
}

func shapeRules() []rule {
	rules := []rule{{"eyJ", findWebToken}, {":AA", findBotToken}, {"8Q~", findAzureSecret}, {"7Q~", findAzureSecret}}
	for _, p := range shapes {
		for prefix := range strings.FieldsSeq(p.prefixes) {
			rules = append(rules, rule{prefix, func(s *scan, at int) { p.find(s, at, prefix) }})
		}
	}
	return rules
}

func (p shape) find(s *scan, at int, prefix string) {
	if !strings.HasPrefix(s.text[at:], prefix) || !startsWord(s.text, at) {
		return
	}
	c := s.cursor(at + len(prefix))
	body := c.skip(p.body)
	if len(body) < p.min || p.max > 0 && (len(body) > p.max || inBase64(s.text, at, c.at)) {
		return
	}
	// Words with dashes between them are the name of a folder or a package, as in sk-telecom-billing-2026q1.
	isUnbroken := longestRun(body) >= min(p.min, 16) && (len(prefix) > 3 && len(body) < 56 || isRandom(body))
	if !isUnbroken && !isUUID(body) && oddPairs(body)*5 < len(body)*2 || isStandIn(body) {
		return
	}
	c.skipAll(p.body)
	s.add(p.kind, at, at+len(strings.TrimRight(s.text[at:c.at], ".")))
	if p.kind == "an AWS key" {
		findAWSSecret(s, c)
	}
}

// inBase64 reports whether a place lies in a longer run of base64, where short prefixes turn up by chance.
func inBase64(text string, start, end int) bool {
	continues := end < len(text) && (text[end] == '+' || text[end] == '=' || alnum[text[end]])
	afterPlus := start > 1 && text[start-1] == '+' && alnum[text[start-2]] && text[start-2] != 'n'
	return continues || afterPlus
}

var listSeparator = only(" \t,:;|\"'")

// findAWSSecret finds the secret that follows a key's id without a name, as in a downloaded CSV file.
func findAWSSecret(s *scan, c cursor) {
	const length = 40
	c.skip(listSeparator)
	c.gap()
	start := c.at
	if written := unescaped(c.skip(base64Char)); len(written) == length && isRandom(written) {
		s.add("an AWS key", start, c.at)
	}
}

// findWebToken finds a signed JWT: a header and claims, both JSON, and a signature.
func findWebToken(s *scan, at int) {
	// Unlike other keys, a JWT cannot start inside a run of its own alphabet, so a long run is read once.
	afterDash := at > 0 && (s.text[at-1] == '-' || s.text[at-1] == '_')
	if !strings.HasPrefix(s.text[at:], "eyJ") || !startsWord(s.text, at) || afterDash {
		return
	}
	c := s.cursor(at)
	c.skipAll(dashed)
	if !c.take(".ey") {
		return
	}
	c.skipAll(dashed)
	if !c.take(".") {
		return
	}
	if signature := c.skipAll(dashed); len(signature) >= 10 && !isStandIn(signature) {
		s.add("a JSON web token", at, c.at)
	}
}

// findBotToken finds a Telegram token: the bot's number, a colon, and 35 characters that start with AA.
func findBotToken(s *scan, at int) {
	number := s.cursor(at).wordBefore(digit)
	c := s.cursor(at + 1)
	if body := c.skip(dashed); len(number) >= 8 && len(body) >= 33 && len(body) <= 36 && isRandom(body) {
		s.add("a Telegram token", at+1, c.at)
	}
}

var azureChar = only(alnumChars + "_~.-")

// findAzureSecret finds a client secret, which has its mark after three characters.
func findAzureSecret(s *scan, at int) {
	head := s.cursor(at).wordBefore(azureChar)
	c := s.cursor(at)
	if rest := c.skip(azureChar); len(head) == 3 && len(rest) >= 34 && len(rest) <= 38 {
		s.add("an Azure secret", at-len(head), c.at)
	}
}
