//go:build ruleguard

// Package lint holds the project's own rules for the linter, which .golangci.yml hands to gocritic.
package lint

import "github.com/quasilyte/go-ruleguard/dsl"

// hiddenStep refuses work that stands in the head of an if or a switch, where readers expect only a
// test. The head may declare the values that it tests, or assign an error that it tests.
func hiddenStep(m dsl.Matcher) {
	m.Match(
		`if $step; $_ { $*_ }`,
		`if $step; $_ { $*_ } else { $*_ }`,
		`if $step; $_ { $*_ } else if $*_ { $*_ }`,
		`if $step; $_ { $*_ } else if $*_ { $*_ } else { $*_ }`,
		`switch $step; { $*_ }`,
		`switch $step; $_ { $*_ }`,
	).
		Where(!m["step"].Text.Matches(`^\w+(, \w+)* :=`) && !m["step"].Text.Matches(`^([\w.]+, )*err = `)).
		Report(`give this step a line of its own, before the test`)
}
