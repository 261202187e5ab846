package model

import (
	"encoding/json"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// A block's native form is the JSON object that the provider sent for it, with signatures
// and whatever else we do not know of. Most wires leave out the text, which the block has.
// It is stored in the block's Signature, under the name of its wire: {"native_anthropic":{…}}.

const nativeKey = "native_"

func signatureOf(api, native string) string {
	if native == "" {
		return ""
	}
	return `{"` + nativeKey + api + `":` + native + `}`
}

// nativeForm undoes signatureOf. A signature of another wire or program gives nothing.
func nativeForm(api, signature string) string {
	if native := gjson.Get(signature, nativeKey+api); native.IsObject() && gjson.Valid(native.Raw) {
		return native.Raw
	}
	return ""
}

// with returns a JSON object with one more member. The paths are constants, and the values came from JSON.
func with(doc, path string, value any) string {
	if raw, ok := value.(json.RawMessage); ok {
		doc, _ = sjson.SetRaw(doc, path, string(raw))
		return doc
	}
	doc, _ = sjson.Set(doc, path, value)
	return doc
}

// without returns a JSON object without some members, or "" if it has no others.
func without(doc string, paths ...string) string {
	for _, path := range paths {
		doc, _ = sjson.Delete(doc, path)
	}
	if len(gjson.Parse(doc).Map()) == 0 {
		return ""
	}
	return doc
}
