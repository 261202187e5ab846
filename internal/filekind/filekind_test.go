package filekind

import "testing"

func TestKinds(t *testing.T) {
	for file, want := range map[string][2]bool{ // code, test
		"cart/cart.go":            {true, false},
		"cart/cart_test.go":       {true, true},
		"src/Cart.VUE":            {true, false},
		"tests/data.json":         {false, true},
		"Shop.Tests/Cart.cs":      {true, true},
		"src/CartTest.java":       {true, true},
		"src/latest.js":           {true, false},
		"contest/testimonials.py": {true, false},
		"conftest.py":             {true, true},
		"docs/api-spec.md":        {false, false},
		"site.css":                {false, false},
	} {
		if got := [2]bool{IsCode(file), IsTest(file)}; got != want {
			t.Errorf("%s: code and test are %v, want %v", file, got, want)
		}
	}
}
