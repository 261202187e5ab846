package codemap

import "testing"

func TestAnEditedManifestIsReadAgain(t *testing.T) {
	w := newTestProject(t,
		"go.mod", "module shop\n",
		"cart/cart.go", "package cart\n\nfunc Total() {}\n",
		"main.go", "package main\n\nimport \"example.com/store/cart\"\n\nfunc main() { cart.Total() }\n")
	m := w.open()
	uses := func() int {
		references, err := m.Refs(t.Context(), "Total", "", nil)
		w.must(err)
		return len(references.Uses)
	}
	equal(t, "uses while the import is another module's", uses(), 0)
	w.write("go.mod", "module example.com/store\n")
	equal(t, "uses once it is this module's", uses(), 1)
}
