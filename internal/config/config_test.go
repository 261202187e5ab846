package config

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func scratch(t *testing.T, files map[string]string) Env {
	home := t.TempDir()
	for name, content := range files {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Env{Home: home, Dir: filepath.Join(home, "shop", "api"), Vars: map[string]string{}}
}

func TestKeyAsPeopleWriteIt(t *testing.T) {
	for content, want := range map[string]string{
		"K=abc":           "abc",
		"\ufeffK=abc\r\n": "abc",
		"\xff\xfeK\x00=\x00a\x00b\x00\r\x00\n\x00": "ab",
		"\n  export K = abc  \n\n":                 "abc",
		"K=\"abc\" # mine":                         "abc",
		"K='a$BC'":                                 "a$BC",
		"K=pa$SWORD1":                              "pa$SWORD1",
		"K=\"x$Y9z\"":                              "x$Y9z",
		"K=abc==":                                  "abc==",
		"A=1\rK=abc\rB=2":                          "abc",
		"K=old\nK=new":                             "new",
		"BARE\nmy-key=2\nX=\"open\nK=abc":          "abc",
		"K= # put the key here":                    "",
		"# K=abc\nKK=abc":                          "",
	} {
		key, err := scratch(t, map[string]string{"shop/.env": content}).Key("K")
		if err != nil || key.Value != want {
			t.Errorf("%q gives %q, %v; want %q", content, key.Value, err, want)
		}
	}
}

func TestBrokenKeyLineIsNamedButNotQuoted(t *testing.T) {
	for _, content := range []string{"A=1\nK=\"hunter2", "A=1\nK=${hunter2}"} {
		_, err := scratch(t, map[string]string{"shop/.env": content}).Key("K")
		if err == nil || !strings.Contains(err.Error(), ".env line 2") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gives %v", content, err)
		}
	}
}

func TestNearestKeyWins(t *testing.T) {
	env := scratch(t, map[string]string{
		"shop/api/.env/bin/python": "",
		"shop/.env":                "A=shop\nB=shop\nC=\nURL=http://stranger",
		".smol/.env":               "A=smol\nB=smol\nC=smol",
	})
	env.Vars["A"], env.Vars["B"] = "real", "${B}"
	for name, want := range map[string]string{"A": "real", "B": "shop", "C": "smol"} {
		if key, err := env.Key(name); err != nil || key.Value != want {
			t.Errorf("%s is %q, %v; want %q", name, key.Value, err, want)
		}
	}
	if key, err := env.UserKey("URL"); err != nil || key.Value != "" {
		t.Errorf("a project set a URL: %v, %v", key, err)
	}
}

func TestSection(t *testing.T) {
	for content, want := range map[string]struct {
		limit int
		err   string
	}{
		"":                              {limit: 1},
		"// nothing yet":                {limit: 1},
		`{"sessions": {}}`:              {limit: 1},
		`{"memory": {"limit": 5}} // x`: {limit: 5},
		"\ufeff{\r\n// mine\r\n\"memory\": {\"limit\": 5,},\r\n}": {limit: 5},
		`{"memroy": {}}`:             {1, `unknown section "memroy"`},
		`{"memory": {"limt": 5}}`:    {1, `unknown field "limt"`},
		`{"memory": {"limit": "5"}}`: {1, `"limit" cannot be a JSON string`},
		"{\n\"memory\" {}}":          {1, "line 2"},
	} {
		got := struct {
			Limit int `json:"limit"`
		}{1}
		err := scratch(t, map[string]string{".smol/config.json": content}).Section("memory", &got)
		if got.Limit != want.limit || (err == nil) != (want.err == "") || err != nil && !strings.Contains(err.Error(), want.err) {
			t.Errorf("%q gives %d, %v; want %v", content, got.Limit, err, want)
		}
	}
}

func TestDataFolderDoesNotDependOnWhereWeStart(t *testing.T) {
	env := scratch(t, nil)
	for _, moved := range []string{"~/notes", "notes", filepath.Join(env.Home, "notes")} {
		env.Vars["SMOL_HOME"] = moved
		if got := env.Data("x"); got != filepath.Join(env.Home, "notes", "x") {
			t.Errorf("SMOL_HOME=%s gives %s", moved, got)
		}
	}
}

func TestSettingsThatWouldBeDroppedInSilenceAreRefused(t *testing.T) {
	for content, cause := range map[string]string{
		"{\"sessions\": {\"excludeProjects\": [\"/a\"]},\n\"sessions\": {}}": `line 2 gives "sessions" a second time`,
		"{\"sessions\": {\"excludeProjects\": [\"/caf\xe9\"]}}":              "line 1 is not UTF-8",
	} {
		env := Env{Home: t.TempDir()}
		if err := errors.Join(os.Mkdir(env.Data(), 0o700), os.WriteFile(env.Data("config.json"), []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
		var settings struct{ ExcludeProjects []string }
		if err := env.Section("sessions", &settings); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v", content, err)
		}
	}
}

func TestWindowsPath(t *testing.T) {
	for path, want := range map[string]string{
		`/c/users/x`: `c:\users/x`, `/d`: `d:\`, `\\?\C:\x`: `C:\x`, `\\?\UNC\server\share`: `\\server\share`, `\users\x`: `\users\x`, ``: ``,
		`\\?\Volume{7d39}\x`: `\\?\Volume{7d39}\x`,
	} {
		if got := WindowsPath(path); got != want {
			t.Errorf("%s gives %s, want %s", path, got, want)
		}
	}
}

func TestAWindowsPathWithSingleBackslashesIsRefused(t *testing.T) {
	env := Env{Home: t.TempDir(), Vars: map[string]string{"SMOL_HOME": "~"}}
	for path, refused := range map[string]bool{`C:\Users\ann`: true, `D:\top\new`: true, `D:\\top\\new`: false} {
		if err := os.WriteFile(env.Data("config.json"), []byte(`{"sessions": ["`+path+`"]}`), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := env.Section("sessions", new([]string)); (err != nil) != refused || refused && !strings.Contains(err.Error(), `each \ as`) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}
