package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// judgedFunctions is how many of a repository's functions are asked about.
const judgedFunctions = 500

// A refsScore counts lines.
type refsScore struct{ uses, listed, listedUses, sure, sureUses int }

// scoreRefs compares the uses that refs lists with those that a type checker knows.
func (c *codemapBench) scoreRefs(repositories []string, truthFile string) error {
	if len(repositories) == 0 {
		return nil
	}
	table("repository", "functions", "true uses", "listed", "precision of the sure", "true uses that are sure", "precision of all")
	for _, repo := range repositories {
		dir, err := filepath.Abs(repo)
		if err != nil {
			return err
		}
		known, err := loadTruth(dir, truthFile)
		if err != nil {
			return err
		}
		functions := known.sample()
		s, err := c.scoreFunctions(dir, known, functions)
		if err != nil {
			return err
		}
		share := func(part, whole int) string { return fmt.Sprintf("%.3f", float64(part)/float64(whole)) }
		row(filepath.Base(dir), len(functions), s.uses,
			share(s.listedUses, s.uses), share(s.sureUses, s.sure), share(s.sureUses, s.uses), share(s.listedUses, s.listed))
	}
	return nil
}

func loadTruth(dir, file string) (known truth, err error) {
	if file == "" {
		return goTruth(dir)
	}
	data, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(data, &known)
	}
	return known, err
}

// sample picks the same functions on every run, and none of Go's tests.
func (t truth) sample() []string {
	places := slices.Sorted(maps.Keys(t.Uses))
	places = slices.DeleteFunc(places, func(place string) bool { return strings.Contains(place, "_test.go:") })
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(places), func(i, j int) { places[i], places[j] = places[j], places[i] })
	return places[:min(len(places), judgedFunctions)]
}

func (c *codemapBench) scoreFunctions(dir string, known truth, functions []string) (score refsScore, err error) {
	home, err := c.folder()
	if err != nil {
		return score, err
	}
	for _, function := range functions {
		reply, err := timeCommand(command(home, dir, c.smol, "codemap", "refs", function, "--json"))
		if err != nil {
			return score, err
		}
		uses := slices.Compact(slices.Sorted(slices.Values(known.Uses[function])))
		score.uses += len(uses)
		for _, use := range gjson.Get(reply.output, "uses").Array() {
			file := use.Get("path").Str
			if slices.Contains(known.Files, file) {
				score.add(slices.Contains(uses, file+":"+use.Get("line").Raw), use.Get("sure").Bool())
			}
		}
	}
	return score, nil
}

func (s *refsScore) add(isUse, sure bool) {
	s.listed++
	if isUse {
		s.listedUses++
	}
	if sure {
		s.sure++
	}
	if sure && isUse {
		s.sureUses++
	}
}
