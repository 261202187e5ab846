package outline

var java = &language{
	name:       "Java",
	extensions: ".java",
	letters:    "$",
	forms: []form{
		slashComment, starComment,
		quote{close: `"""`, escapes: true, lines: true}.after(`"""`), doubleQuoted, singleQuoted,
	},
	generics:   true,
	attributes: map[string]rule{"@": annotation, "non": javaNonSealed},
	modifiers:  "static final abstract default synchronized native transient volatile strictfp sealed",
	public:     "public protected",
	private:    "private",
	keywords: map[string]rule{
		"class":     container(Class, closedMembers),
		"record":    container(Class, closedMembers),
		"interface": container(Interface, openMembers),
		"enum":      container(Enum, enumMembers),
		"@":         javaAnnotationType,
		"package":   ignored, "import": ignored,
		"module": (*scanner).skipStatement, "open": (*scanner).skipStatement,
	},
	bare: cDeclaration,
}

func javaNonSealed(s *scanner) {
	s.next()
	s.accept('-')
}

func javaAnnotationType(s *scanner) {
	s.next()
	container(Interface, openMembers)(s)
}
