package refs

import (
	"strings"

	"smol/codemap/outline"
	"smol/internal/text"
)

// rules say how names are bound and reached in a language.
type rules struct {
	family string // languages of one family see each other's declarations

	// How a member is reached, besides by a dot.
	colons     bool // a::b
	arrows     bool // a->b
	colonCalls bool // a:b()

	// How local names and types are written.
	declarers       map[string]bool // words that declare a variable
	assignmentBinds bool            // assigning to a name declares it for the whole function
	patterns        bool            // JavaScript's arrow functions, destructuring and {shorthand}
	keys            bool            // name: in braces is a key, and not a use
	labelSign       byte            // follows the name of an argument, and where blocks have no braces, a key in braces
	pythonic        bool            // Python's class A(Base), f(name=value), comprehensions and types in strings
	indented        bool            // blocks have no braces
	typeFirst       bool            // T name, as in C
	typeFollows     bool            // a result's type follows the parameters without a mark, and []T is a list
	squareGenerics  bool            // T[U]
	embeds          bool            // Go's types: name T, T{...}, and embedding in place of inheritance
	makers          map[string]bool // functions that return a value of the type that they are given

	// What a plain name can stand for.
	this, super  map[string]bool
	implicitThis bool            // a member of the enclosing type
	builtins     map[string]bool // the language's own, unless the file declares or imports them
	primitives   map[string]bool // types whose names a function may have too
	anyCase      bool
	closed       bool // nothing but what the file, its package and its imports declare
	static       bool // whatever follows a value and a dot is a member of its declared type
	// alwaysQualified says that a declaration is used after a dot, and that a plain name at most sets it from outside.
	alwaysQualified bool
	// quotedName reports whether the text from start to end, in the string at token i, is read as a name.
	quotedName func(s *source, i, start, end int) bool

	// Where other files' declarations are seen. Without imports, that is anywhere.
	imports         func(s *source, list *importList)
	module          func(r *resolver, from *source, path string) meaning
	importer        string          // without imports, the word that begins an import statement
	loaders         map[string]bool // functions that return the module which their argument names
	folderIsPackage bool            // a folder's files share their names, and no others see the private ones
	seesFolder      bool            // a name in the same folder hides one elsewhere
	openTypes       bool            // a type may get members in any file
	headers         bool            // one thing may be declared in several files
}

var set = text.Set

// languages has a row for each outline.Language. It is filled in by init because the rules for imports lead back to it.
var languages map[string]*rules

func init() {
	script := &rules{
		family: "JavaScript", declarers: set("const let var"), patterns: true, keys: true,
		this: set("this"), super: set("super"),
		builtins: set("console Math JSON Object Array Promise Reflect Date Number String Symbol Map Set WeakMap WeakSet " +
			"RegExp URL URLSearchParams Error Buffer process document"),
		primitives: set("string number boolean bigint symbol object any unknown never"),
		imports:    scriptImports, module: (*resolver).scriptModule, loaders: set("require import"),
	}
	c := &rules{
		family: "C", colons: true, arrows: true, declarers: set("auto"), typeFirst: true,
		this: set("this"), implicitThis: true, openTypes: true, headers: true,
	}
	languages = map[string]*rules{
		"Go": {
			family: "Go", declarers: set("var const"), keys: true, typeFollows: true, squareGenerics: true, embeds: true,
			makers: set("new make"), builtins: set("error string"), closed: true, static: true,
			imports: goImports, module: (*resolver).goModule, folderIsPackage: true,
		},
		"Python": {
			family: "Python", assignmentBinds: true, pythonic: true, indented: true, squareGenerics: true,
			makers: set("cast"), quotedName: pythonQuotedType,
			this: set("self cls"), super: set("super"), builtins: set("str bytes int float dict list set tuple"), closed: true,
			imports: pythonImports, module: (*resolver).pythonModule,
		},
		"TypeScript": script, "JavaScript": script, "Vue": script, "Svelte": script, "Astro": script, "HTML": script,
		"C": c, "C++": c,
		"Java": {
			family: "JVM", colons: true, declarers: set("var"), typeFirst: true, importer: "import",
			this: set("this"), super: set("super"), implicitThis: true, seesFolder: true,
		},
		"Kotlin": {
			family: "JVM", colons: true, declarers: set("val var"), labelSign: '=', importer: "import",
			this: set("this"), super: set("super"), implicitThis: true, seesFolder: true,
		},
		"Scala": {
			family: "JVM", declarers: set("val var"), squareGenerics: true, labelSign: '=', importer: "import",
			this: set("this"), super: set("super"), implicitThis: true, seesFolder: true,
		},
		"C#": {
			family: "C#", declarers: set("var"), typeFirst: true, labelSign: ':',
			this: set("this"), super: set("base"), implicitThis: true, seesFolder: true, openTypes: true,
		},
		"Dart": {
			family: "Dart", declarers: set("var final const"), typeFirst: true, labelSign: ':',
			this: set("this"), super: set("super"), implicitThis: true,
		},
		"Swift": {
			family: "Swift", declarers: set("let var"), labelSign: ':',
			this: set("self Self"), super: set("super"), implicitThis: true, openTypes: true,
		},
		"Rust": {
			family: "Rust", colons: true, declarers: set("let"), keys: true, quotedName: rustFormatArgument,
			this: set("self Self"), importer: "use", openTypes: true,
		},
		"Zig": {family: "Zig", declarers: set("const var"), typeFollows: true, this: set("self Self"), implicitThis: true},
		"PHP": {
			family: "PHP", colons: true, arrows: true, assignmentBinds: true, typeFirst: true, labelSign: ':', importer: "use",
			this: set("$this self static"), super: set("parent"), seesFolder: true,
		},
		"Ruby": {
			family: "Ruby", colons: true, assignmentBinds: true, indented: true, labelSign: ':',
			this: set("self"), implicitThis: true, openTypes: true,
		},
		"Elixir":    {family: "Elixir", indented: true, labelSign: ':', importer: "alias", this: set("__MODULE__"), implicitThis: true},
		"Lua":       {family: "Lua", colonCalls: true, declarers: set("local"), indented: true, labelSign: '=', this: set("self")},
		"SQL":       {family: "SQL", anyCase: true, implicitThis: true, headers: true},
		"Terraform": {family: "Terraform", alwaysQualified: true, seesFolder: true},
		"Protobuf":  {family: "Protobuf", implicitThis: true, seesFolder: true},
		"Shell":     {family: "Shell"},
	}
}

// noRules serve a language that has no row, in which any name may be any other.
var noRules = &rules{implicitThis: true}

// fold returns the same text for all the spellings of one name.
func (l *rules) fold(name string) string {
	if l.anyCase {
		return strings.ToLower(name)
	}
	return name
}

func rulesOf(file string) *rules {
	if language := languages[outline.Language(file)]; language != nil {
		return language
	}
	return noRules
}
