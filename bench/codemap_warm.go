package main

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"smol/codemap/outline"
)

func (p *timedProject) timeFind(server *stdioServer) error {
	queries := []string{
		"timeout", "Parse", "close idle connections after a timeout", "where are error messages formatted", "read the configuration file",
	}
	var first, warm, shell, grep series
	err := first.call(server, arguments{"action": "find", "query": queries[0]})
	for i := 0; i < 2*p.runs*len(queries) && err == nil; i++ {
		query := queries[i%len(queries)]
		err = errors.Join(
			warm.call(server, arguments{"action": "find", "query": query}),
			shell.run(p.smolCommand("find", query), ""),
			grep.run(command(p.home, p.dir, "git", "grep", "timeout"), ""))
	}
	if err != nil {
		return err
	}
	warm.beside(p.name, "warm find through MCP", "git grep", grep)
	shell.beside(p.name, "smol codemap find", "git grep", grep)
	return nil
}

// functionNames picks the middle function from each of up to count files, spread evenly.
func (p *timedProject) functionNames(count int) (names []string) {
	for i := range count {
		file := p.sources[i*len(p.sources)/count]
		src, _ := os.ReadFile(filepath.Join(p.dir, file)) // a file that is gone has no functions
		symbols := slices.DeleteFunc(outline.Scan(file, src).Symbols, func(symbol outline.Symbol) bool {
			return symbol.Kind != outline.Function && symbol.Kind != outline.Method
		})
		if len(symbols) > 0 {
			names = append(names, symbols[len(symbols)/2].Name)
		}
	}
	return names
}

func (p *timedProject) timeRefs(server *stdioServer) error {
	var warm, shown, shell, grep, callers series
	for _, name := range p.functionNames(12 * p.runs) {
		err := errors.Join(
			warm.call(server, arguments{"action": "refs", "query": name}),
			shown.call(server, arguments{"action": "show", "query": name}),
			shell.run(p.smolCommand("refs", name), name),
			grep.run(command(p.home, p.dir, "git", "grep", "-wF", "-e", name), name))
		if p.withCodegraph && len(callers.wall) < 2*p.runs {
			err = errors.Join(err, callers.run(p.codegraphCommand(p.home, p.dir, "callers", name), ""))
		}
		if err != nil {
			return err
		}
	}
	shown.beside(p.name, "warm show through MCP", "git grep -w", grep)
	warm.beside(p.name, "warm refs through MCP", "git grep -w", grep)
	shell.beside(p.name, "smol codemap refs", "git grep -w", grep)
	slow, peerSlow := warm.wall.percentile(90), grep.wall.percentile(90)
	row(p.name, "warm refs, 90th percentile", slow, "", "git grep -w", peerSlow, ratio(peerSlow, slow))
	if p.withCodegraph {
		warm.beside(p.name, "warm refs through MCP", "codegraph callers", callers)
		shell.beside(p.name, "smol codemap refs", "codegraph callers", callers)
	}
	return nil
}
