package main

import (
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A truth is what a type checker knows of a repository's functions. Places are written PATH:LINE.
type truth struct {
	Files []string            `json:"files"` // those that it read; uses in others are not judged
	Uses  map[string][]string `json:"uses"`  // by the place of a function's name
}

// A goChecker type-checks one module from source. Other modules are left out,
// so a use that only they could explain counts as no use.
type goChecker struct {
	root, module string
	files        *token.FileSet
	standard     types.Importer
	packages     map[string]*types.Package
	truth        truth
}

// goTruth asks go/types for the uses of every function and method of the module at root.
func goTruth(root string) (truth, error) {
	goMod, err := os.ReadFile(filepath.Join(root, "go.mod"))
	if err != nil {
		return truth{}, err
	}
	_, afterKeyword, _ := strings.Cut("\n"+string(goMod), "\nmodule ")
	module, _, _ := strings.Cut(afterKeyword, "\n")
	build.Default.CgoEnabled = false
	c := &goChecker{root: root, module: strings.TrimSpace(module), files: token.NewFileSet(), packages: map[string]*types.Package{}}
	c.standard = importer.ForCompiler(c.files, "source", nil)
	c.truth.Uses = map[string][]string{}
	err = filepath.WalkDir(root, func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if name := entry.Name(); name == "testdata" || name == "vendor" || name == ".git" {
			return filepath.SkipDir
		}
		pkg, _ := build.ImportDir(dir, 0) // a folder without Go files gives an empty package
		c.record(dir, slices.Concat(pkg.GoFiles, pkg.TestGoFiles))
		c.record(dir, pkg.XTestGoFiles)
		return nil
	})
	return c.truth, err
}

// Import implements types.Importer.
func (c *goChecker) Import(path string) (*types.Package, error) {
	rest, own := strings.CutPrefix(path+"/", c.module+"/")
	first, _, _ := strings.Cut(path, "/")
	switch {
	case !own && strings.Contains(first, "."):
		return nil, fs.ErrNotExist
	case !own:
		return c.standard.Import(path)
	case c.packages[path] == nil:
		dir := filepath.Join(c.root, rest)
		pkg, _ := build.ImportDir(dir, 0)
		c.packages[path] = c.check(path, c.parse(dir, pkg.GoFiles), nil)
	}
	return c.packages[path], nil
}

func (c *goChecker) parse(dir string, names []string) (files []*ast.File) {
	for _, name := range names {
		if file, err := parser.ParseFile(c.files, filepath.Join(dir, name), nil, parser.SkipObjectResolution); err == nil {
			files = append(files, file)
		}
	}
	return files
}

func (c *goChecker) check(path string, files []*ast.File, info *types.Info) *types.Package {
	config := types.Config{Importer: c, Error: func(error) {}}
	pkg, _ := config.Check(path, c.files, files, info) // the missing modules always cause errors
	return pkg
}

// record adds the functions and the uses in some files of one package.
func (c *goChecker) record(dir string, names []string) {
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	c.check(dir, c.parse(dir, names), info)
	for _, name := range names {
		file, _ := filepath.Rel(c.root, filepath.Join(dir, name))
		c.truth.Files = append(c.truth.Files, filepath.ToSlash(file))
	}
	for _, object := range info.Defs {
		if _, isFunction := object.(*types.Func); isFunction && object.Name() != "_" && object.Name() != "init" {
			place := c.place(object.Pos())
			c.truth.Uses[place] = append([]string{}, c.truth.Uses[place]...)
		}
	}
	for use, object := range info.Uses {
		if _, isFunction := object.(*types.Func); isFunction && c.place(object.Pos()) != "" {
			place := c.place(object.Pos())
			c.truth.Uses[place] = append(c.truth.Uses[place], c.place(use.Pos()))
		}
	}
}

// place returns PATH:LINE, or "" outside the module.
func (c *goChecker) place(at token.Pos) string {
	position := c.files.PositionFor(at, false)
	file, inside := strings.CutPrefix(position.Filename, c.root+string(filepath.Separator))
	if !inside {
		return ""
	}
	return filepath.ToSlash(file) + ":" + strconv.Itoa(position.Line)
}
