package testfirst

import (
	"path"
	"regexp"
	"strings"
	"sync"
)

// declarations find where a test begins, by a file's ending. The first group is its indentation and the second its name.
var declarations = sync.OnceValue(func() map[string]*regexp.Regexp {
	return map[string]*regexp.Regexp{
		".go": regexp.MustCompile(`(?m)^()func ((?:Test|Example|Fuzz)(?:[^a-z\W]\w*)?)\(`),
		".py": regexp.MustCompile(`(?m)^([ \t]*)(?:@.*\n(?:[ \t]+[^@\s].*\n|[\])}].*\n)*?[ \t]*)*?(?:async )?def (test\w*)\(`),
		".rs": regexp.MustCompile(`(?m)^([ \t]*)#\[(?:\w+::)*(?:test|rstest)\b.*\](?:\s*#\[.*\])*\s*(?:pub )?(?:async )?fn (\w+)`),
	}
})

var pythonClass = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^class (\w+)`) })

// testCases returns a hash of each test in a file, by the name that its runner knows. It is empty for other languages.
func testCases(name, content string) map[string]uint64 {
	declaration := declarations()[path.Ext(name)]
	if declaration == nil {
		return nil
	}
	cases := map[string]uint64{}
	var class string
	searched := 0
	for _, match := range declaration.FindAllStringSubmatchIndex(content, -1) {
		start, end := match[0], match[1]
		indent, testName := match[3]-match[2], content[match[4]:match[5]]
		if path.Ext(name) == ".py" && indent > 0 {
			if classes := pythonClass().FindAllStringSubmatch(content[searched:start], -1); len(classes) > 0 {
				class = classes[len(classes)-1][1]
			}
			searched = end
			testName = class + "::" + testName
		}
		if testName != "TestMain" {
			cases[testName] += hash(content[start : end+bodyLength(content[end:], indent)])
		}
	}
	return cases
}

// bodyLength is how much of rest, which begins on a declaration's line, belongs to that declaration:
// the lines that are indented further, and those that close it.
func bodyLength(rest string, indent int) (length int) {
	for line := range strings.Lines(rest) {
		code := strings.TrimLeft(line, " \t")
		depth := len(line) - len(code)
		belongs := length == 0 || depth > indent || strings.TrimSpace(code) == "" || depth == indent && strings.ContainsAny(code[:1], "})`")
		if !belongs {
			break
		}
		length += len(line)
	}
	return length
}

var scriptTest = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(it|test|describe|expect|assert)\b`) })

// isEmptyTest reports whether a file is named like a test and has none. Some runners fail on such a file, which proves nothing.
func isEmptyTest(name, content string) bool {
	base := path.Base(name)
	switch ending := path.Ext(name); {
	case ending == ".go":
		return strings.HasSuffix(base, "_test.go") && !strings.Contains(content, "func ") && !strings.Contains(content, "var ")
	case strings.Contains(script+" ", ending+" ") && (strings.Contains(base, ".test.") || strings.Contains(base, ".spec.")):
		return !scriptTest().MatchString(content)
	}
	return false
}
