package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// denial finds a reply that says, at the start of one of its first three lines, that nothing matches.
var denial = regexp.MustCompile(`\A(.*\n){0,2}No (session|exact match)`)

// answerCounts sums up the replies to some questions.
type answerCounts struct {
	real, answered, first, characters, wronglyDenied float64
	never, denied                                    float64
}

// answers asks each history its questions. A set is "FILE=HOME": the questions, and the home folder with the history.
func (r *recallBench) answers(sets []string) error {
	table("questions", "program", "answered, %", "right session first, %", "tokens", "denied if it never happened, %", "if it did, %")
	report := func(name string, r recaller, c answerCounts) {
		row(name, r.name, 100*c.answered/c.real, 100*c.first/c.real, c.characters/4/c.real, 100*c.denied/c.never, 100*c.wronglyDenied/c.real)
	}
	for _, recaller := range r.recallers {
		var all answerCounts
		for _, set := range sets {
			file, home, ok := strings.Cut(set, "=")
			if !ok {
				return fmt.Errorf("%q is not FILE=HOME", set)
			}
			var one answerCounts
			err := r.askAll(recaller, file, home, func(q labelledQuery, reply string) {
				one.add(q, reply)
				all.add(q, reply)
			})
			if err != nil {
				return err
			}
			report(filepath.Base(file), recaller, one)
		}
		report("all", recaller, all)
	}
	return nil
}

func (c *answerCounts) add(q labelledQuery, reply string) {
	count := func(counter *float64, counts bool) {
		if counts {
			*counter++
		}
	}
	if len(q.Gold) == 0 {
		c.never++
		count(&c.denied, denial.MatchString(reply))
		return
	}
	c.real++
	c.characters += float64(len([]rune(reply)))
	said := plainWords(reply)
	count(&c.answered, slices.ContainsFunc(q.Answer, func(phrase string) bool { return strings.Contains(said, plainWords(phrase)) }))
	count(&c.first, placeOf(q, reply) == 1)
	count(&c.wronglyDenied, denial.MatchString(reply))
}

// plainWords returns a text's words in lower case, with a space on each side of each.
func plainWords(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return " " + strings.Join(words, " ") + " "
}

// askAll indexes a copy of a home's history, and hands over the reply to each query of a file.
func (r *recallBench) askAll(recaller recaller, file, from string, take func(labelledQuery, string)) error {
	queries, err := readLabelled(file)
	if err != nil {
		return err
	}
	home, err := r.copyHistory(from)
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	if _, err := timeCommand(recaller.command(home, recaller.index)); err != nil {
		return err
	}
	server, err := spawn(recaller.command(home, recaller.serve))
	if err != nil {
		return err
	}
	defer server.close()
	for _, q := range queries {
		reply, err := server.call(recaller.tool, arguments{"query": q.Query, "limit": 5})
		if err != nil {
			return err
		}
		take(q, reply)
	}
	return nil
}
