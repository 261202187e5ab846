package skills

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"smol/internal/markdown"
	"smol/internal/text"
	"smol/memory/internal/page"
)

// The limits of the Agent Skills specification, and our own on a SKILL.md.
const (
	MaxName          = 64
	MaxDescription   = 1024
	MaxContent       = 100_000
	maxCompatibility = 500
	maxFrontMatter   = 64 << 10
)

// The mark, in metadata, of a skill that smol may change.
const markKey, markValue = "created-by", "smol"

var (
	validName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`) })
	// Windows has no folder of these names, and a project's skills are checked out there too.
	deviceName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(con|prn|aux|nul|(com|lpt)[1-9])$`) })
)

// header is a SKILL.md's front matter.
type header struct {
	Name          string            `yaml:"name"`
	Description   string            `yaml:"description"`
	License       string            `yaml:"license,omitempty"`
	Compatibility string            `yaml:"compatibility,omitempty"`
	Metadata      map[string]string `yaml:"metadata,omitempty"`
	// Other holds the keys that only a person may set.
	Other map[string]yaml.Node `yaml:",inline"`
}

// document is a SKILL.md taken apart.
type document struct {
	header
	front string // as written, with its fences; empty if there is none
	body  string
}

// parseDocument returns as much as it could read, also with an error.
func parseDocument(s string) (document, error) {
	front, body, err := markdown.SplitFrontMatter(s)
	d := document{front: s[:len(s)-len(body)], body: body}
	if err != nil || d.front == "" {
		return d, err
	}
	err = d.decode(page.Plain(front))
	return d, err
}

func (h *header) decode(s string) error {
	if len(s) > maxFrontMatter {
		return fmt.Errorf("its front matter is over %d KiB", maxFrontMatter>>10)
	}
	err := yaml.Unmarshal([]byte(s), h)
	if err == nil {
		return nil
	}
	// People and models write "description: Steps: tag, build", which is not YAML.
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		if value, ok := strings.CutPrefix(line, "description:"); ok {
			lines[i] = "description: " + strconv.Quote(strings.TrimSpace(value))
		}
	}
	var quoted header
	if yaml.Unmarshal([]byte(strings.Join(lines, "\n")), &quoted) != nil {
		return fmt.Errorf("its front matter is not valid (%s)", text.Clip(text.OneLine(err.Error()), 200))
	}
	*h = quoted
	return nil
}

// ours reports whether smol made the skill, and no person has since given it
// settings that a model may not.
func (h header) ours() bool { return h.Metadata[markKey] == markValue && len(h.Other) == 0 }

// compose makes a valid, marked SKILL.md from what a model gave. Where it gave
// no front matter or no body, those of old carry over.
func compose(name, description, content string, old document) (string, error) {
	d, err := parseDocument(strings.TrimPrefix(content, "\ufeff"))
	if err != nil {
		return "", err
	}
	if !utf8.ValidString(cmp.Or(d.front, old.front)) { // it is written anew, which would lose those bytes
		return "", errors.New("its front matter is not UTF-8. Save the file as UTF-8")
	}
	if d.front == "" {
		d.header = old.header
		d.Name = name
	}
	if strings.TrimSpace(content) == "" {
		d.body = old.body
	}
	d.Name = cmp.Or(d.Name, name)
	d.Description = cmp.Or(text.OneLine(description), text.OneLine(d.Description))
	if err := d.validate(name); err != nil {
		return "", err
	}
	if d.Metadata == nil {
		d.Metadata = map[string]string{}
	}
	d.Metadata[markKey] = markValue
	var b strings.Builder
	b.WriteString("---\n")
	encoder := yaml.NewEncoder(&b)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(d.header), encoder.Close()); err != nil {
		return "", err
	}
	b.WriteString("---\n\n" + strings.Trim(text.LF(d.body), "\n") + "\n")
	return withoutCommands(b.String())
}

func (d document) validate(name string) error {
	other := slices.Sorted(maps.Keys(d.Other))
	switch {
	case slices.Contains(other, "allowed-tools"), slices.Contains(other, "hooks"):
		return errors.New("only the user may give a skill allowed-tools or hooks. Leave them out")
	case len(other) > 0:
		return fmt.Errorf("its front matter may hold name, description, license, compatibility and metadata, "+
			"but not %s. Put that under metadata", text.Clip(strings.Join(other, ", "), 200))
	case d.Name != name:
		return fmt.Errorf("its front matter names it %q. Make the two names agree", text.Clip(d.Name, MaxName))
	case strings.TrimSpace(d.Description) == "":
		return errors.New("it needs a description: what it does and when to use it")
	case text.Len(d.Description) > MaxDescription:
		return fmt.Errorf("its description has %d characters, over the limit of %d. Shorten it", text.Len(d.Description), MaxDescription)
	case text.Len(d.Compatibility) > maxCompatibility:
		return fmt.Errorf("its compatibility is over the limit of %d characters. Shorten it", maxCompatibility)
	case strings.TrimSpace(d.body) == "":
		return errors.New("it needs content: the instructions")
	case text.Len(d.body) > MaxContent:
		return errTooLong
	}
	return nil
}

var errTooLong = fmt.Errorf("it is over the limit of %d characters. Move details to a supporting file with write_file", MaxContent)

func checkName(name string) error {
	switch {
	case len(name) > MaxName || !validName().MatchString(name):
		return fmt.Errorf("%q is no name for a skill; nothing was saved. Use at most %d of a-z, 0-9 and single hyphens, such as %q",
			text.Clip(name, MaxName+1), MaxName, "cut-release")
	case deviceName().MatchString(name):
		return fmt.Errorf("%q is the name of a device on Windows; nothing was saved. Choose another, such as %q", name, name+"-guide")
	}
	return nil
}
