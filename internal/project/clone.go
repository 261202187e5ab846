package project

import (
	"path/filepath"
	"strings"
)

// Top returns the top folder of p's work tree. Outside a repository it returns p's root and false.
func (p Project) Top() (top string, inRepository bool) {
	if top, _ := p.repository(); top != "" {
		return top, true
	}
	return p.Root, false
}

// SharesHistory reports whether two projects are work trees or clones of one repository, as far as
// their origins tell. It does not run git.
func (p Project) SharesHistory(other Project) bool {
	if p.CommonDir() == other.CommonDir() {
		return true
	}
	ours := origin(p.CommonDir())
	theirs := origin(other.CommonDir())
	return ours != "" && ours == theirs || p.isAtAddress(theirs) || other.isAtAddress(ours)
}

// isAtAddress reports whether an origin's address is the path of p's main folder.
func (p Project) isAtAddress(address string) bool {
	main, _ := p.mainFolder()
	address = strings.TrimSuffix(strings.TrimSuffix(address, "/"), "/.")
	return address == strings.Replace(strings.ToLower(filepath.ToSlash(main)), ":", "/", 1)
}
