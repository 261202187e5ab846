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
	"table": Struct, "view": Struct, "type": Type, "domain": Type, "schema": Module,
	"function": Function, "procedure": Function, "proc": Function, "aggregate": Function, "trigger": Function,
	"index": Variable, "sequence": Variable, "policy": Variable,
}

// sqlDollarTag returns the $tag$ at i, if there is one.
func sqlDollarTag(s *scanner, i int) string {
	end := s.wordEnd(i + 1)
	if s.at(i) != '$' || s.at(end) != '$' || s.inWord(i-1) {
		return ""
	}
	return string(s.src[i : end+1])
}

func sqlDollarEnd(s *scanner, i int) (int, bool) {
	tag := sqlDollarTag(s, i)
	if tag == "" {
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
	if sqlIs(s, "create") {
		sqlCreate(s)
		return
	}
	batchEnd := sqlIs(s, "go")
	s.next()
	if !batchEnd {
		sqlSkipRest(s, false)
	}
}

func sqlCreate(s *scanner) {
	var kind Kind
	for kind == "" && !s.stopped() && !sqlIs(s, "as", "with") {
		kind = sqlObjects[strings.ToLower(string(s.text(s.tok.span)))]
		s.next()
	}
	for sqlIs(s, "concurrently", "if", "not", "exists") {
		s.next()
	}
	if kind == "" || sqlIs(s, "on") { // an index need have no name
		sqlSkipRest(s, false)
		return
	}
	schema, name := sqlQualifiedName(s)
	if kind == Function {
		s.accept('(')
	}
	s.addTo(scope{name: schema}, kind, name)
	if kind == Struct && s.tok.kind == '(' {
		s.block(scope{name: name, typed: true, public: true, member: sqlColumn})
	}
	sqlSkipRest(s, kind == Function)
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
// With hasBody, the semicolons between BEGIN and END do not end it.
func sqlSkipRest(s *scanner, hasBody bool) {
	for depth := 0; s.tok.kind != eof && (s.tok.kind != ';' || depth > 0); {
		atMargin := s.tok.first && s.indent <= s.margin
		switch {
		case atMargin && (sqlIs(s, "go", "delimiter") || depth == 0 && sqlIs(s, "create")):
			return
		case hasBody && sqlIs(s, "begin", "case"):
			s.next()
			if !sqlIs(s, "tran", "transaction") {
				depth++
			}
		case hasBody && sqlIs(s, "end"):
			s.next()
			if !sqlIs(s, "if", "loop", "while", "repeat") {
				depth--
			}
			if sqlIs(s, "case") {
				s.next()
			}
		default:
			s.next()
		}
	}
}
