package outline

var protobuf = &language{
	name:       "Protobuf",
	extensions: ".proto",
	forms:      []form{slashComment, starComment, doubleQuoted, singleQuoted},
	generics:   true,
	keywords: map[string]rule{
		"message": container(Struct, openMembers),
		"enum":    container(Enum, scope{public: true, member: protobufValue}),
		"service": container(Interface, openMembers),
		"rpc":     function,
		"oneof":   transparent, "extend": transparent,
		"syntax": ignored, "edition": ignored, "package": ignored, "import": ignored,
		"option": ignored, "reserved": ignored, "extensions": ignored,
	},
	bare: protobufField,
	open: true,
}

// protobufField reads a field, whose name is the last word before its number.
func protobufField(s *scanner) {
	s.header()
	if s.tok.kind == '=' && s.prev.kind == word {
		s.add(Field, s.prev.span)
	}
	s.skipBody()
}

func protobufValue(s *scanner) {
	if !s.among(s.tok.span, "option", "reserved") {
		s.add(Constant, s.name())
	}
	s.skipRest()
}
