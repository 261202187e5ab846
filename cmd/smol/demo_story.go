package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"os"
	"path/filepath"

	"golang.org/x/tools/txtar"
)

// The demo's files, as txtar archives: past sessions, and the project that they speak of.
var (
	//go:embed demo/home.txtar
	demoHome []byte
	//go:embed demo/shop.txtar
	demoShop []byte
)

// tour is the demo's calls, each as `smol call` takes it.
var tour = []struct {
	caption, tool string
	args          []string
}{
	{"Ask the past, whichever agent was there",
		"session_search", []string{"query=why was the customer charged a cent less", "limit=1"}},
	{"Find code without reading files",
		"smol_codemap", []string{"action=find", "query=where are cents rounded"}},
	{"Search the web",
		"web_search", []string{"query=go math.Round half away from zero", "maxResults=2"}},
	{"Remember a fact, privately",
		"memory", []string{"action=add", "content=Prices are whole cents, rounded half up."}},
	{"Share a lesson with the team, through git",
		"smol_wiki", []string{"kind=pitfalls", "entry=int(price*100) truncates; use math.Round."}},
	{"Keep a procedure as a skill", "skill_manage", []string{
		"action=create", "name=change-prices", "description=Use when changing how prices are computed.",
		"content=1. Add a half-cent case to the tests.\n2. Change cart.Total.",
	}},
	{"Plan the work",
		"smol_plan", []string{"topic=Discount codes", "content=- [ ] Parse a code\n- [ ] Apply it in Total"}},
}

// failure is the command that fails again in the demo, with its output.
var failure = struct{ command, output string }{"go run ./cmd/quote teapot", "quote: SHOP_CURRENCY is not set"}

// seedHome puts the sample sessions and their project into home.
func seedHome(home string) error {
	home, err := filepath.EvalSymlinks(home) // Hosts record a project by its real path.
	if err != nil {
		return err
	}
	shop := filepath.Join(home, "shop")
	inJSON, _ := json.Marshal(filepath.ToSlash(shop)) // A string always encodes.
	sessions := bytes.ReplaceAll(demoHome, []byte("/home/dev/shop"), bytes.Trim(inJSON, `"`))
	for dir, archive := range map[string][]byte{home: sessions, shop: demoShop} {
		files, err := txtar.FS(txtar.Parse(archive))
		if err != nil {
			return err
		}
		if err := os.CopyFS(dir, files); err != nil {
			return err
		}
	}
	return nil
}
