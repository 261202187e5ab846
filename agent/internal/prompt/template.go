package prompt

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"smol/agent/internal/queue"
	"smol/internal/config"
	"smol/internal/markdown"
	"smol/internal/safefile"
	"smol/internal/text"
	"smol/internal/textfile"
)

// A Template is a Markdown file that a slash command turns into a prompt.
type Template struct {
	Name, Hint, Description string

	body string
	err  error // why the file cannot be used
}

// Templates returns those in ~/.smol/prompts, and then those in the project's .smol/prompts.
func Templates(env config.Env, root string) (templates []Template) {
	for _, folder := range []safefile.File{{Path: env.Data("prompts")}, safefile.In(root, ".smol", "prompts")} {
		folder.Limit = queue.MaxPrompt
		files, _ := folder.List() // Without the folder there are no templates.
		for _, file := range files {
			// codemap.md is the code map's page for a source folder named prompts.
			if name, ok := strings.CutSuffix(file.Name(), ".md"); ok && name != "codemap" {
				templates = append(templates, readTemplate(name, folder.Join(file.Name())))
			}
		}
	}
	return templates
}

func readTemplate(name string, file safefile.File) Template {
	data, err := file.Read()
	head, body, _ := markdown.SplitFrontMatter(textfile.Decode(data)) // Front matter that is not closed is body.
	body = strings.TrimSpace(text.LF(body))
	var front struct {
		Description string
		Hint        any `yaml:"argument-hint"` // People leave [brackets] unquoted, which makes a list.
	}
	_ = yaml.Unmarshal([]byte(head), &front) // The template works without its description.
	if err == nil && body == "" {
		err = fmt.Errorf("%s is empty", file.Path)
	}
	t := Template{Name: strings.Join(strings.Fields(name), "-"), Description: cmp.Or(front.Description, body), body: body, err: err}
	if front.Hint != nil {
		t.Hint = fmt.Sprint(front.Hint)
	}
	return t
}

// Fill replaces $ARGUMENTS, and $1 to $9 by words or "quoted phrases". With neither, the arguments go at the end.
func (t Template) Fill(args string) (string, error) {
	if t.err != nil {
		return "", t.err
	}
	placeholder := regexp.MustCompile(`\$ARGUMENTS|\$[1-9]\b`)
	if !placeholder.MatchString(t.body) {
		return strings.TrimSpace(t.body + "\n\n" + args), nil
	}
	words := regexp.MustCompile(`"([^"]*)"|'([^']*)'|(\S+)`).FindAllStringSubmatch(args, 9)
	return placeholder.ReplaceAllStringFunc(t.body, func(match string) string {
		if match == "$ARGUMENTS" {
			return args
		}
		if i := int(match[1] - '1'); i < len(words) {
			return cmp.Or(words[i][1:]...)
		}
		return ""
	}), nil
}
