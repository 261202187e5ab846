package words

import (
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"cmd/app/main.go: can't 80%":          "cmd app main go can t 80",
		"parseConfig __parse_config__":        "parseconfig (parse) (config) parseconfig (parse) (config)",
		"HTTPServer userIDs Sha256Sum":        "httpserver (http) (server) userids (user) (ids) sha256sum (sha256) (sum)",
		"Résumé re\u0301sume\u0301 STRAßE Ｇｏ": "resume resume strasse (str) (ass) (e) go",
		"修复redis超时 的":                         "修复 (修) (复) redis 超时 (超) (时) 的",
		"Кэш na\xefve ─ ✔\ufe0f":              "кэш na ve",
	} {
		var got []string
		for word := range new(Splitter).Split(text) {
			if word.Part {
				got = append(got, "("+string(word.Text)+")")
			} else {
				got = append(got, string(word.Text))
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("Split(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestStem(t *testing.T) {
	for pair := range strings.FieldsSeq(`caresses:caress ponies:poni guaranteed:guarante feed:feed hopping:hop filing:file
		falling:fall happy:happi sky:sky relational:relat migrations:migrat adoption:adopt controlling:control
		generalizations:gener hopeful:hope rate:rate sha256s:sha256s is:is ies:i`) {
		word, want, _ := strings.Cut(pair, ":")
		if got := string(Stem([]byte(word))); got != want {
			t.Errorf("Stem(%s) = %s, want %s", word, got, want)
		}
	}
}

func TestTerms(t *testing.T) {
	for query, want := range map[string]string{"Why did the orders migration break orders?": "order migrat break", "to be": "to be"} {
		if got := strings.Join(Terms(query), " "); got != want {
			t.Errorf("Terms(%q) = %q, want %q", query, got, want)
		}
	}
}

func TestWordsCostNoAllocation(t *testing.T) {
	splitter, text := new(Splitter), strings.Repeat("parseConfig running naïve 超时 ", 100)
	allocations := testing.AllocsPerRun(5, func() {
		for word := range splitter.Split(text) {
			Stem(word.Text)
		}
	})
	if allocations > 3 {
		t.Errorf("%v allocations for 400 words", allocations)
	}
}

func FuzzSplit(f *testing.F) {
	f.Add("parse_HTTPServer2 é 超时ｶﾞ \xff _")
	f.Fuzz(func(t *testing.T, text string) {
		for word := range new(Splitter).Split(text) {
			if word.Start >= word.End || word.End > len(text) || len(Stem(word.Text)) > 2*MaxLen {
				t.Fatalf("%+v in %q", word, text)
			}
		}
	})
}
