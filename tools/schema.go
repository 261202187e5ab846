package tools

// Type is an argument's JSON type.
type Type int

// The types of arguments. A List is a comma-separated string, also accepted as an array.
const (
	String Type = iota
	Integer
	Boolean
	List
	Objects
)

func (t Type) String() string {
	return [...]string{"string", "integer", "boolean", "string", "array"}[t]
}

// Param is one argument of a tool.
type Param struct {
	Name      string
	Type      Type
	Doc       string   // repeats the default and bounds, which some hosts strip from a schema
	Enum      []string // for a String or List; letter case is ignored
	Default   any      // filled in when the argument is absent
	Max       int      // a larger Integer is taken as this, unless it is 0
	NotZero   bool     // an Integer of 0 is taken as the Default
	Required  bool
	KeepEmpty bool    // "" is a value, not absence; take it as a *string
	Fields    []Param // the keys of each of the Objects
}

// Arguments that several tools share.
var (
	projectParam = Param{Name: "project", Doc: "Folder; rarely needed"}
	offsetParam  = Param{Name: "offset", Type: Integer, Doc: "Continues a cut reply"}
)

// Schema is the small part of JSON Schema that every host passes on intact.
type Schema struct {
	Type        string            `json:"type"`
	Description string            `json:"description,omitempty"`
	Enum        []string          `json:"enum,omitempty"`
	Items       *Schema           `json:"items,omitempty"`
	Properties  map[string]Schema `json:"properties,omitempty"`
	Required    []string          `json:"required,omitempty"`
}

// Schema returns the schema of the tool's arguments.
func (t Tool) Schema() Schema { return objectSchema(t.Params) }

func objectSchema(params []Param) Schema {
	object := Schema{Type: "object", Properties: map[string]Schema{}}
	for _, p := range params {
		property := Schema{Type: p.Type.String(), Description: p.Doc}
		switch p.Type {
		case String:
			property.Enum = p.Enum
		case Objects:
			property.Items = new(objectSchema(p.Fields))
		}
		object.Properties[p.Name] = property
		if p.Required {
			object.Required = append(object.Required, p.Name)
		}
	}
	return object
}
