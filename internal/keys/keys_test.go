package keys_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"smol/internal/config"
	"smol/internal/keys"
)

func newEnv(t *testing.T, vars, files map[string]string) config.Env {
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
	return config.Env{Home: home, Dir: filepath.Join(home, "work", "shop"), Vars: vars, Now: time.Now}
}

func TestKnownFindsKeysWhereverTheyAreKept(t *testing.T) {
	env := newEnv(t, map[string]string{
		"LAB_API_KEY": " plainlowercasevalue\n", "HF_TOKEN": "shapeless-made-up", "GATEWAY": "named-by-the-caller",
		"OPENAI_API_KEY": "lm-studio", "VLLM_API_KEY": "sk-no-key-required", "BRAVE_API_KEY": "${BRAVE_API_KEY}",
		"PWD": "/srv/work/shop-2026", "SSH_KEY": "/home/ann/.ssh/id_ed25519", "TOKEN_LIMIT": "2000000000000", "EDITOR": "emacsclient-29",
	}, map[string]string{
		".smol/.env":     "export LAB_API_KEY='overridden-made-up'\r\nBROKEN_TOKEN='open\nSMOL_BRAVE_URL=http://localhost:1\n",
		"work/shop/.env": "BRAVE_API_KEY=from-the-project\nDB_PASSWORD=shop-development\n",
		"work/.env":      "BRAVE_API_KEY=from-further-up\nHF_TOKEN=shapeless-made-up",
	})
	if err := keys.SaveLogin(t.Context(), env, "acme", "saved-by-login"); err != nil {
		t.Fatal(err)
	}
	want := []string{
		"named-by-the-caller", "plainlowercasevalue", "overridden-made-up", "shapeless-made-up",
		"from-the-project", "from-further-up", "saved-by-login",
	}
	if got := keys.Known(env, "GATEWAY"); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if got := keys.Redactor(env).Redact("lm-studio took plainlowercasevalue"); got != "lm-studio took [redacted]" {
		t.Errorf("got %q", got)
	}
}

func TestSavingALoginKeepsTheOthers(t *testing.T) {
	env := newEnv(t, nil, map[string]string{".smol/agent/auth.json": `{"acme": "first"} // by hand`})
	if err := keys.SaveLogin(t.Context(), env, "globex", "second"); err != nil {
		t.Fatal(err)
	}
	if logins, err := keys.Logins(env); err != nil || logins["acme"] != "first" || logins["globex"] != "second" {
		t.Errorf("got %q, %v", logins, err)
	}
}
