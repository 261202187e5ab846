package outline

import (
	"bytes"
	"strings"
)

// One table serves the common dialects. Its keywords may be in either case, so the bare rule reads them.
var sql = &language{
	name:       "SQL",
	extensions: ".sql .psql .pgsql",
	forms: []form{
		lineComment("--"), starComment, {"$", false, sqlDollarEnd},
		lineComment(`\`).when((*scanner).startsLine), // a command of psql
		quote{close: `'`, lines: true}.after(`'`), quote{close: `"`}.after(`"`), backquotedName,
	},
	defaults: "=",
	bare:     sqlStatement,
	open:     true,

	interpolates: sqlQuotedCode,
}

// sqlObjects are the things that CREATE makes.
var sqlObjects = map[string]Kind{
	"table": Struct, "view": Struct, "type": Type, "domain": Type, "schema": Module, "package": Module,
	"function": Function, "procedure": Function, "proc": Function, "aggregate": Function, "trigger": Function,
	"index": Variable, "sequence": Variable, "policy": Variable,
}

// sqlDollarTag returns the $tag$ at i, if there is one.
func sqlDollarTag(s *scanner, i int) string {
	end := s.wordEnd(i + 1)
	if s.at(i) != '$' || s.at(end) != '$' || s.inWord(i-1) || s.at(i-1) == '$' {
		return ""
	}
	return string(s.src[i : end+1])
}

func sqlDollarEnd(s *scanner, i int) (int, bool) {
	tag := sqlDollarTag(s, i)
	// Where no value can stand, MySQL's scripts use $$ to end a statement.
	end := s.codeBefore(i)
	before := bytes.ToLower(s.src[max(end-len("delimiter"), 0):end])
	if tag == "" || oneOf(s.at(end-1), ";)") || bytes.HasSuffix(before, []byte("end")) || string(before) == "delimiter" {
		return i, false
	}
	return s.through(i+len(tag), tag)
}

// sqlQuotedCode notes a function's body between dollar signs, and a name in quotes.
func sqlQuotedCode(s *scanner, text span) {
	mark := len(sqlDollarTag(s, text.start))
	if oneOf(s.at(text.start), "\"`") {
		mark = 1
	}
	if inside := (span{text.start + mark, text.end - mark}); mark > 0 && !inside.empty() {
		s.noteHole(hole{span: inside})
	}
}

// sqlIs reports whether the token at hand is one of some words, in any case.
func sqlIs(s *scanner, words ...string) bool {
	for _, w := range words {
		if s.tok.end-s.tok.start == len(w) && bytes.EqualFold(s.text(s.tok.span), []byte(w)) {
			return true
		}
	}
	return false
}

func sqlStatement(s *scanner) {
	if sqlIs(s, "create", "function", "procedure") {
		sqlCreate(s)
		return
	}
	batchEnd := sqlIs(s, "go")
	s.next()
	if !batchEnd {
		sqlSkipRest(s)
	}
}

func sqlCreate(s *scanner) {
	var kind Kind
	for kind == "" && !s.stopped() && !sqlIs(s, "as", "with") {
		kind = sqlObjects[strings.ToLower(string(s.text(s.tok.span)))]
		s.next()
	}
	for sqlIs(s, "concurrently", "if", "not", "exists", "body") {
		s.next()
	}
	if kind == "" || sqlIs(s, "on") { // an index need have no name
		sqlSkipRest(s)
		return
	}
	schema, name := sqlQualifiedName(s)
	if kind == Function {
		s.accept('(')
	}
	s.addTo(scope{name: schema}, kind, name)
	for kind == Type && sqlIs(s, "as", "object", "table") {
		s.next()
	}
	if (kind == Struct || kind == Type) && s.tok.kind == '(' {
		s.block(scope{name: name, typed: true, public: true, member: sqlColumn})
	}
	switch {
	case kind == Function:
		sqlSkipRoutine(s)
	case kind == Module && sqlIs(s, "as", "is"): // a package, whose routines are read as statements
		s.next()
	default:
		sqlSkipRest(s)
	}
}

// sqlName takes a name that may stand in quotes or square brackets.
func sqlName(s *scanner) span {
	if !oneOf(s.at(s.tok.start), "\"`[") {
		return s.name()
	}
	s.next()
	return span{s.prev.start + 1, max(s.prev.start+1, s.prev.end-1)}
}

// sqlQualifiedName takes schema.name. A placeholder such as @schema@ or ${schema} may stand for the schema.
func sqlQualifiedName(s *scanner) (schema, name span) {
	name = sqlName(s)
	for name.empty() && !s.stopped() && s.tok.kind != '.' && (s.adjacent() || oneOf(s.tok.kind, "@$:{#")) {
		s.next()
	}
	for s.accept('.') {
		schema, name = name, sqlName(s)
	}
	return schema, name
}

func sqlColumn(s *scanner) {
	if !sqlIs(s, "constraint", "primary", "foreign", "unique", "check", "key", "index", "like", "exclude", "fulltext") {
		name := sqlName(s)
		s.accept(word)
		s.add(Variable, name)
	}
	s.skipValue()
	s.endSymbols()
	s.accept(',')
}

// sqlSkipRest moves to the end of a statement, which need have no semicolon.
func sqlSkipRest(s *scanner) {
	for !sqlEnded(s) && s.tok.kind != ';' {
		s.next()
	}
}

// sqlEnded reports whether the token at hand begins another statement, whatever came before it.
func sqlEnded(s *scanner) bool {
	return s.tok.kind == eof || s.tok.first && s.indent <= s.margin && sqlIs(s, "create", "go", "delimiter")
}

// sqlSkipRoutine moves to the end of a function or procedure, whose body may hold semicolons.
func sqlSkipRoutine(s *scanner) {
	hasVariables := false // which Oracle declares between IS and BEGIN
	for !sqlEnded(s) && !sqlIs(s, "begin") && (s.tok.kind != ';' || hasVariables) {
		opensBody := sqlIs(s, "is", "as")
		s.next()
		if opensBody && s.tok.kind == word && s.tok.first {
			hasVariables = !sqlIs(s, "select", "return", "with", "set", "insert", "update", "delete")
		}
	}
	for depth := 0; s.tok.kind != eof && (depth > 0 || sqlIs(s, "begin")); {
		opens, closes := sqlIs(s, "begin", "case"), sqlIs(s, "end")
		s.next()
		switch {
		case opens && !sqlIs(s, "tran", "transaction"):
			depth++
		case closes && sqlIs(s, "case"):
			depth--
			s.next()
		case closes && !sqlIs(s, "if", "loop", "while", "repeat"):
			depth--
		}
	}
}
