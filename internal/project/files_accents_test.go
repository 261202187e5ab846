package project

import "testing"

func TestAFilterMatchesAnAccentWhetherOrNotItIsJoinedToItsLetter(t *testing.T) {
	tr := newTree(t, "a.go", "caf\u00e9/b.go", "the\u0301/c.go")
	tr.want(Filter{Exclude: []string{"cafe\u0301/", "th\u00e9/"}}, "a.go")
}
