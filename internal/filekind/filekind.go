// Package filekind tells from a path whether a file is code, prose or a test.
// Paths have forward slashes and count from the project's root.
package filekind

import (
	"path"
	"strings"

	"smol/internal/has"
	"smol/internal/text"
)

var (
	codeExtensions = text.Set(`.go .py .pyi .pyw .js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .astro .rs .java .kt .kts
		.scala .groovy .c .h .cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .inl .m .mm .cu .cs .fs .vb .rb .rake .php .phtml
		.swift .dart .ex .exs .erl .hs .ml .mli .elm .clj .cljs .el .lisp .scm .lua .pl .pm .r .jl .f90 .zig .nim
		.sh .bash .zsh .ksh .ps1 .sql .sol .s .asm .v .sv .vhd`)
	declarativeExtensions = text.Set(".proto .graphql .tf .nix .css .scss .less")
	proseExtensions       = text.Set(".md .mdx .markdown .rst .txt .adoc .tex .org")

	testFolders = text.Set("test tests __tests__ testdata spec e2e fixtures __fixtures__ __mocks__ __snapshots__ testsuite")
	// testPrefixes begin the name of a test, and testMarks stand before one of its extensions.
	testPrefixes = []string{"test_", "test.", "tests_", "tests.", "conftest."}
	testMarks    = []string{
		"_test.", ".test.", "-test.", "_tests.", ".tests.", "-tests.", ".test-d.", "Test.", "Tests.",
		"_spec.", ".spec.", "-spec.", "_specs.", ".specs.", "-specs.", "Spec.",
	}
)

func extension(file string) string { return strings.ToLower(path.Ext(file)) }

// IsCode reports whether a file is written in a programming language.
func IsCode(file string) bool { return codeExtensions[extension(file)] }

// IsDeclarative reports whether a file is source that describes and does not run, such as a schema or a style sheet.
func IsDeclarative(file string) bool { return declarativeExtensions[extension(file)] }

// IsProse reports whether a file is written for people to read.
func IsProse(file string) bool { return proseExtensions[extension(file)] }

// IsTest reports whether a file is a test, or lies in a folder of tests or of their data.
func IsTest(file string) bool {
	dir, name := path.Split(file)
	for folder := range strings.SplitSeq(dir, "/") {
		if testFolders[strings.ToLower(folder)] || strings.HasSuffix(folder, ".Tests") {
			return true
		}
	}
	if IsProse(name) {
		return false // api-spec.md
	}
	return has.AnyPrefix(name, testPrefixes...) ||
		has.AnyPart(name, testMarks...)
}
