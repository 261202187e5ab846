package outline

// block reads the statements of the block at hand, if there is one, as members of inner.
func (s *scanner) block(inner scope) {
	indented := s.lang.indented && (!s.lang.braces || s.tok.kind != '{')
	if !indented && s.tok.kind != '{' && s.tok.kind != '(' {
		return
	}
	if s.depth >= maxDepth {
		s.skipBody()
		return
	}
	outer, statement := s.scope, s.statementState
	s.scope = inner
	s.scope.nested = inner.nested || outer.nested
	s.depth++
	if indented {
		s.indentedBlock(statement.margin)
	} else {
		s.bracketedBlock()
	}
	s.depth--
	s.scope, s.statementState = outer, statement
}

func (s *scanner) indentedBlock(margin int) {
	for s.tok.kind != eof && (!s.tok.first || s.indent > margin || s.outdentedLabel()) {
		s.statement()
	}
}

func (s *scanner) bracketedBlock() {
	closing := byte('}')
	if s.tok.kind == '(' {
		closing = ')'
	}
	s.step()
	for s.tok.kind != eof && s.tok.kind != closing {
		s.statement()
	}
	if !s.accept(closing) {
		s.unbalanced = true
	}
}

// outdentedLabel reports whether the word at hand is one that Ruby programmers may align with its class.
func (s *scanner) outdentedLabel() bool {
	return s.lang.heredocs && s.among(s.tok.span, "public", "protected", "private")
}

// skipBody moves past a function's body, be that a block or an expression.
func (s *scanner) skipBody() {
	switch {
	case s.lang.indented:
		s.skipIndented()
	case !s.accept('{'):
		s.skipRest()
	}
}

// skipToEnd moves past an indented body, its further clauses such as rescue, and the word end that closes it.
func (s *scanner) skipToEnd() {
	s.skipIndented()
	for s.indent == s.margin && s.among(s.tok.span, "rescue", "ensure", "else", "catch", "after") {
		s.next()
		s.skipIndented()
	}
	if s.indent == s.margin && s.is("end") {
		s.next()
	}
}
