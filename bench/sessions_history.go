package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A chronicler invents a Claude Code history shaped like a real one: sessions of about 1.3 MB, words
// in Zipf's distribution, files that are read again and again, and more bookkeeping and
// repetition than text. Its vocabulary is far larger than a real one, which makes it harder to index.
type chronicler struct {
	*rand.Rand
	zipf       *rand.Zipf
	vocabulary []string
	files      []string

	home    string // where the projects lie, if they must exist
	project string // the folder of every session; if empty, they are spread over sixteen
	out     *bufio.Writer
	session string
	clock   time.Time
	bytes   int64

	sentences []string            // some of what was said, to search for
	planted   map[string][]string // words that occur once, by where they lie
}

// commonWords head the vocabulary, after the stop words.
var commonWords = strings.Fields("test file error function change session check commit update config")

func newChronicler() *chronicler {
	c := &chronicler{Rand: rand.New(rand.NewPCG(1, 2)), planted: map[string][]string{}, clock: time.Date(2026, 1, 1, 9, 0, 0, 0, time.UTC)}
	c.vocabulary = append(strings.Fields("the to a is and in of it that for this with we on be not"), commonWords...)
	for len(c.vocabulary) < 60_000 {
		var word string
		for range 2 + c.IntN(2) {
			word += c.pick("b c d f g h k l m n p r s t v w st tr pl ch") + c.pick("a e i o u an er il or")
		}
		c.vocabulary = append(c.vocabulary, word+[]string{"", "", "", "s", "ed", "ing"}[c.IntN(6)])
	}
	c.zipf = rand.NewZipf(c.Rand, 1.15, 2, uint64(len(c.vocabulary)-1))
	for range 3000 {
		c.files = append(c.files, c.code(20+c.IntN(200)))
	}
	return c
}

func (c *chronicler) pick(choices string) string {
	all := strings.Fields(choices)
	return all[c.IntN(len(all))]
}

func (c *chronicler) word() string { return c.vocabulary[c.zipf.Uint64()] }

func (c *chronicler) prose(words int) string {
	all := make([]string, words)
	for i := range all {
		all[i] = c.word()
	}
	return strings.Join(all, " ")
}

func (c *chronicler) code(lines int) string {
	var code strings.Builder
	for range lines {
		part := c.word()
		fmt.Fprintf(&code, "\t%s := %s.%s%s(%s, %d)\n", c.word(), c.word(), c.word(), strings.ToUpper(part[:1])+part[1:], c.word(), c.IntN(100))
	}
	return code.String()
}

func (c *chronicler) log(lines int) string {
	var log strings.Builder
	for range lines {
		fmt.Fprintf(&log, "%s/%s.go:%d: %s\n", c.word(), c.word(), c.IntN(900), c.prose(5))
	}
	return log.String() + fmt.Sprintf("ok %07x\n", c.Uint32()>>4)
}

func (c *chronicler) uuid() string {
	return fmt.Sprintf("%08x-%04x-4%03x-a%03x-%012x", c.Uint32(), c.IntN(1<<16), c.IntN(1<<12), c.IntN(1<<12), c.Uint64()>>16)
}

func quoted(text string) []byte {
	data, _ := json.Marshal(text)
	return data
}

func (c *chronicler) record(kind, body, after string) {
	c.clock = c.clock.Add(time.Second)
	folder := cmp.Or(c.project, cmp.Or(c.home, "/home/dev")+"/project"+c.session[:1])
	n, _ := fmt.Fprintf(c.out, `{"parentUuid":%q,"isSidechain":false,"userType":"external","cwd":%q,"sessionId":%q,`+
		`"version":"2.1.358","gitBranch":"main","type":%q,%s,"uuid":%q,"timestamp":%q%s}`+"\n",
		c.uuid(), folder, c.session, kind, body, c.uuid(), c.clock.Format(time.RFC3339), after)
	c.bytes += int64(n)
}

func (c *chronicler) prompt(text string) {
	c.record("user", fmt.Sprintf(`"message":{"role":"user","content":%s}`, quoted(text)), "")
}

func (c *chronicler) assistant(block string, args ...any) {
	c.record("assistant", fmt.Sprintf(`"message":{"id":"msg_%x","type":"message","role":"assistant","content":[%s],`+
		`"usage":{"input_tokens":3,"cache_creation_input_tokens":1200,"cache_read_input_tokens":90000,"output_tokens":200}}`,
		c.Uint64(), fmt.Sprintf(block, args...)), "")
}

func (c *chronicler) think(text string) {
	c.assistant(`{"type":"thinking","thinking":%s,"signature":%q}`, quoted(text), strings.Repeat(c.uuid(), 20))
}

func (c *chronicler) tool(name, key, input, output string) {
	id, result := c.uuid(), quoted(output)
	c.assistant(`{"type":"tool_use","id":%q,"name":%q,"input":{%q:%s}}`, id, name, key, quoted(input))
	c.record("progress", fmt.Sprintf(`"data":{"type":"bash_progress","output":%s,"fullOutput":%[1]s}`, result), "")
	c.record("user", fmt.Sprintf(`"message":{"role":"user","content":[{"tool_use_id":%q,"type":"tool_result","content":%s}]}`, id, result),
		fmt.Sprintf(`,"toolUseResult":{"stdout":%s,"originalFile":%s}`, result, quoted(c.files[c.IntN(len(c.files))][:300])))
}

func (c *chronicler) turn(files []string) {
	sentence := c.prose(8 + c.IntN(6))
	c.sentences = append(c.sentences, sentence)
	c.prompt(sentence + ". " + c.prose(c.IntN(40)))
	for range 2 + c.IntN(10) {
		c.think(c.prose(10 + c.IntN(120)))
		switch c.IntN(3) {
		case 0:
			c.tool("Read", "file_path", c.word()+"/"+c.word()+".go", files[c.IntN(len(files))])
		case 1:
			c.tool("Write", "content", c.code(2+c.IntN(40)), "File written.")
		default:
			c.tool("Bash", "command", "go test "+c.prose(3), c.log(1+c.IntN(60)))
		}
	}
	c.assistant(`{"type":"text","text":%s}`, quoted(c.prose(20+c.IntN(150))))
}

// cure records a turn in which a command fails with an error, and then works with a variable set.
func (c *chronicler) cure(failure string) {
	id := c.uuid()
	c.prompt("Always check the cart before you commit.")
	c.assistant(`{"type":"tool_use","id":%q,"name":"Bash","input":{"command":"make check"}}`, id)
	const failed = `"message":{"content":[{"tool_use_id":%q,"type":"tool_result","is_error":true,"content":%q}]}`
	c.record("user", fmt.Sprintf(failed, id, failure), "")
	c.tool("Bash", "command", "LEGACY=1 make check", "ok")
}

// plant returns a word that occurs nowhere else, and notes where it goes.
func (c *chronicler) plant(place string) string {
	word := "zq" + c.vocabulary[len(c.vocabulary)-1-c.IntN(30_000)] + c.vocabulary[len(c.vocabulary)-1-c.IntN(30_000)]
	c.planted[place] = append(c.planted[place], word)
	return " " + word + " "
}

func (c *chronicler) file(path string, write func()) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	c.out = bufio.NewWriter(file)
	write()
	return cmp.Or(c.out.Flush(), file.Close(), os.Chtimes(path, c.clock, c.clock))
}

// history writes sessions under home until they come to size bytes. About ten hold planted words.
func (c *chronicler) history(home string, size int64) error {
	for nextPlanting := int64(0); c.bytes < size; {
		c.session, c.clock = c.uuid(), c.clock.Add(3*time.Hour)
		path := filepath.Join(home, ".claude", "projects", "-home-dev-project"+c.session[:1], c.session)
		planting := c.bytes >= nextPlanting
		err := c.file(path+".jsonl", func() {
			files := slices.Clone(c.files[c.IntN(len(c.files)-30):][:30])
			for range 1 + c.IntN(26) {
				c.turn(files)
			}
			if planting {
				c.prompt(c.prose(10) + c.plant("a prompt") + c.prose(10))
				c.think(c.prose(60) + c.plant("reasoning") + c.prose(60))
				c.tool("Bash", "command", "grep"+c.plant("a command"), c.log(2000)+c.plant("a 200 KB log")+c.log(2000))
				c.tool("Write", "content", c.code(20)+c.plant("written code")+c.code(20), "File written.")
			}
		})
		if err == nil && planting {
			nextPlanting += size / 10
			err = c.file(filepath.Join(path, "subagents", "agent-"+c.uuid()[:8]+".jsonl"), func() {
				c.prompt(c.prose(20))
				c.assistant(`{"type":"text","text":%s}`, quoted(c.prose(30)+c.plant("a subagent")+c.prose(30)))
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
