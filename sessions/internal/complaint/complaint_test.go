package complaint

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestTheKeyOfALine(t *testing.T) {
	for line, want := range map[string]string{
		"\x1b[31merror: unrecognized subcommand 'bun'\x1b[0m\r":            "unrecognized subcommand bun",
		"ModuleNotFoundError: No module named 'yaml'":                      "ModuleNotFoundError No module named yaml",
		"Error: Cannot find module '/home/dev/shop/dist/app.js'":           "Cannot find module app js",
		`Error: Cannot find module 'C:\dev\shop\dist\app.js'`:              "Cannot find module app js",
		"cart/cart.go:12:3: undefined: roundCents":                         "cart cart go undefined roundCents",
		"Error: listen EADDRINUSE: address already in use :::3000":         "listen EADDRINUSE address already in use 3000",
		"fatal: unable to read tree e53647ba1f1e5203bedff558b482f178db045": "unable to read tree",
		"zsh: command not found: pnpm":                                     "zsh command not found pnpm",

		"make: *** [check] Error 1":                       "",
		`error: script "lint" exited with code 1`:         "",
		"--- FAIL: TestCheckout (0.00s)":                  "",
		"Found 3 errors in 2 files.":                      "",
		`11 |   throw new Error("SHOP_DB is required");`:  "",
		`t.Fatalf("failed to open the basket: %v", err)`:  "",
		"warning: cannot read the basket, using defaults": "",
		"The user refused this call.":                     "",
	} {
		var got string
		if found := Find(line); len(found) > 0 {
			got = found[0].Key
		}
		if got != want {
			t.Errorf("%q has the key %q, want %q", line, got, want)
		}
	}
}

func TestAComplaintIsInItsOwnOutput(t *testing.T) {
	pieces := strings.Split("error: |fatal: |/|\\|:|'|~|.|12|port |cart |basket |× |\n|\r|\xff|\x1b[| |é|cannot ", "|")
	random := rand.New(rand.NewPCG(1, 2))
	found := 0
	for range 3000 {
		var output strings.Builder
		for range random.IntN(20) {
			output.WriteString(pieces[random.IntN(len(pieces))])
		}
		for _, c := range Find(output.String()) {
			found++
			if !c.IsIn(c.Line) {
				t.Errorf("%q of %q is not found in its own line", c.Key, output.String())
			}
		}
	}
	if found == 0 {
		t.Error("no output had a complaint")
	}
}
