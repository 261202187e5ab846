package outline

// heredoc is the form of the marker that announces a here-document, such as
// <<~'EOS'. The body starts on the next line, where lineAfter steps over it.
func heredoc(open string) form {
	return form{open, false, func(s *scanner, i int) (int, bool) {
		at := i + len(open)
		if oneOf(s.at(at), "-~") {
			at++
		}
		_, at = indentation(s.src, at)
		quoted := oneOf(s.at(at), `'"`)
		if quoted || s.at(at) == '\\' {
			at++
		}
		name := span{at, s.wordEnd(at)}
		for quoted && name.end-at < maxName && !oneOf(s.at(name.end), "'\"\n\x00") {
			name.end++
		}
		if name.empty() || isDigit(s.at(at)) || s.at(i-1) == '<' {
			return i, false
		}
		s.heredocs = append(s.heredocs, name)
		if quoted {
			return min(name.end+1, len(s.src)), true
		}
		return name.end, true
	}}
}

// lineAfter finds where code resumes after the newline at i: on the next line,
// or just past the word that ends the last here-document announced before i.
func (s *scanner) lineAfter(i int) int {
	if len(s.heredocs) == 0 {
		return i + 1
	}
	end := i + 1
	for _, name := range s.heredocs {
		end = s.heredocEnd(end, name)
	}
	s.heredocs = s.heredocs[:0]
	if s.tokenising && s.depth == 0 && s.lang.interpolates != nil {
		s.lang.interpolates(s, span{i, end})
	}
	return end
}

// heredocEnd finds the end of the word that closes a here-document. If none
// does, the marker was a shift, and the result is from.
func (s *scanner) heredocEnd(from int, name span) int {
	if s.allowance <= 0 {
		return from
	}
	closing := string(s.text(name))
	for i := from; i < len(s.src); i = s.lineEnd(i) + 1 {
		_, at := indentation(s.src, i)
		if !s.has(at, closing) {
			continue
		}
		if _, end := indentation(s.src, at+len(closing)); oneOf(s.at(end), "\r\n\x00;,)]") {
			return end
		}
	}
	s.allowance -= len(s.src) - from
	return from
}
