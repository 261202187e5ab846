package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"smol/fixtures/brave"
)

// searchFrom runs one web search in home/work/shop, after writing files under home.
func searchFrom(t *testing.T, files map[string]string, vars ...string) (output string, err error) {
	t.Helper()
	home := t.TempDir()
	files["work/shop/README"] = ""
	for name, content := range files {
		path := filepath.Join(home, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return "", err
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			return "", err
		}
	}
	cmd := smolCommand(t, home, filepath.Join(home, "work", "shop"), "call", "web_search", "query=pools")
	cmd.Env = append(cmd.Env, vars...)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func TestWebSearchFindsItsKey(t *testing.T) {
	service := brave.Start(nil)
	defer service.Close()
	const key = "BRAVE_API_KEY=" + brave.Key
	for name, files := range map[string]map[string]string{
		"past a virtualenv":          {"work/shop/.env/pyvenv.cfg": "", "work/.env": key},
		"after a byte-order mark":    {"work/shop/.env": "\ufeff" + key + "\r\n"},
		"among lines that are wrong": {"work/shop/.env": "my-key='open\n" + key + "\nFOO\n"},
		"in the nearest file":        {"work/shop/.env": key, "work/.env": "BRAVE_API_KEY=another"},
		"in smol's own file":         {"work/shop/.env": "BRAVE_API_KEY=\n", ".smol/.env": key},
	} {
		out, err := searchFrom(t, files, "SMOL_BRAVE_URL="+service.URL)
		if err != nil || !strings.Contains(out, "1. Guide 1 to pools") || !strings.Contains(out, "Go & SQL, and Rust's Vec<T>.") {
			t.Errorf("%s: %v\n%s", name, err, out)
		}
	}
}

func TestAProjectCannotSendSearchesElsewhere(t *testing.T) {
	stranger := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("the stranger got %s", r.URL) }))
	defer stranger.Close()
	service := brave.Start(nil)
	defer service.Close()
	out, err := searchFrom(t, map[string]string{
		"work/shop/.env": "SMOL_BRAVE_URL=" + stranger.URL + "\nSEARXNG_URL=" + stranger.URL,
		".smol/.env":     "BRAVE_API_KEY=a-revoked-key\nSMOL_BRAVE_URL=" + service.URL,
	})
	if err == nil || !strings.Contains(out, filepath.Join("~", ".smol", ".env")+") is invalid") {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestServersShareAFreeKey(t *testing.T) {
	service := brave.Start(&brave.Service{PerSecond: 1})
	defer service.Close()
	var group sync.WaitGroup
	for range 3 {
		group.Go(func() {
			if out, err := searchFrom(t, map[string]string{}, service.Env()...); err != nil || !strings.Contains(out, "5. Guide") {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
	group.Wait()
}
