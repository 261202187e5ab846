package outline

// jsAssignment reads the ways to define and export that are older than modules and
// classes: exports.a = value, module.exports = names, and a.prototype.b = function.
func jsAssignment(s *scanner) {
	if s.tok.kind != word {
		return
	}
	if s.among(s.prev.span, "default") {
		jsExportNames(s)
		return
	}
	var owner span
	name := s.name()
	for s.tok.kind == '.' && s.inWord(s.tok.end) {
		if !s.among(name, "prototype") {
			owner = name
		}
		s.next()
		name = s.name()
	}
	switch {
	case s.tok.kind != '=' || owner.empty():
	case s.among(name, "exports"):
		s.next()
		s.public = true
		if s.is("function") || s.is("class") || s.is("async") {
			if key := s.modifiers(); s.among(s.tok.span, "function", "class") {
				key.declare(s)
			}
		} else {
			jsExportNames(s)
		}
	case s.among(owner, "exports"):
		s.public = true
		jsValue(s, Variable, name)
	default:
		s.next()
		if jsFunctionHeader(s) {
			s.public = true
			s.addTo(scope{name: owner, typed: true}, Function, name)
		}
	}
	s.skipRest()
}

// jsExportList reads export { a, b as c } and export = a.
func jsExportList(s *scanner) {
	s.next()
	s.accept('=')
	jsExportNames(s)
}

// jsExportNames notes the name at hand, or those between the braces at hand, as exported.
func jsExportNames(s *scanner) {
	if s.exports == nil {
		s.exports = map[string]bool{}
	}
	switch s.tok.kind {
	case '{':
		for s.step(); !s.stopped(); s.next() {
			if s.tok.kind == word {
				s.exports[string(s.text(s.tok.span))] = true
			}
		}
		s.accept('}')
	case word:
		s.exports[string(s.text(s.name()))] = true
	}
	s.skipRest()
}
