package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

func (r *recallBench) ranking(patterns []string) error {
	table("labelled queries", "program", "queries", "hit@1, %", "hit@5, %")
	for _, pattern := range patterns {
		files, _ := filepath.Glob(pattern)
		if files == nil {
			return fmt.Errorf("no file matches %s", pattern)
		}
		for _, recaller := range r.recallers {
			var places [6]float64 // queries by the place of their first right hit; 0 is none
			for _, file := range files {
				err := r.askAll(recaller, file, filepath.Dir(file), func(q labelledQuery, reply string) { places[placeOf(q, reply)]++ })
				if err != nil {
					return err
				}
			}
			hits := places[1] + places[2] + places[3] + places[4] + places[5]
			row(pattern, recaller.name, int(hits+places[0]), 100*places[1]/(hits+places[0]), 100*hits/(hits+places[0]))
		}
	}
	return nil
}

// hitLine finds the start of the session's id in a numbered hit.
var hitLine = regexp.MustCompile(`(?m)^\d+\. .*?\b([0-9a-f]{8})\b`)

// placeOf returns the place of the first right hit among a reply's first five, or 0.
func placeOf(q labelledQuery, reply string) int {
	return 1 + slices.IndexFunc(hitLine.FindAllStringSubmatch(reply, 5), func(hit []string) bool {
		return slices.ContainsFunc(q.Gold, func(id string) bool { return strings.HasPrefix(id, hit[1]) })
	})
}
