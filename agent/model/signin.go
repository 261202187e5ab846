package model

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"
)

// signInTime is how long a user has to sign in.
const signInTime = 10 * time.Minute

// SignsIn reports whether the provider hands out a key through the browser.
func (p Provider) SignsIn() bool { return p.ID == openRouter && p.URL == "" }

// SignIn gets a key by OpenRouter's PKCE flow, and saves it. It calls show with the
// link that the user is to open, and returns when the browser has come back from there.
func (r *Registry) SignIn(ctx context.Context, p Provider, show func(link string)) error {
	ctx, cancel := context.WithTimeoutCause(ctx, signInTime, errors.New("nobody signed in within ten minutes"))
	defer cancel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	// OpenRouter passes no state back, so a secret path keeps other pages from finishing the sign-in.
	path := "/" + rand.Text()
	verifier := rand.Text() + rand.Text()
	done := make(chan error, 1)
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+path, func(w http.ResponseWriter, request *http.Request) {
		err := r.redeem(ctx, p, request.URL.Query().Get("code"), verifier)
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		if err != nil {
			fmt.Fprintln(w, "The sign-in failed:", err)
		} else {
			fmt.Fprintln(w, "You are signed in. Close this page and go back to smol.")
		}
		select {
		case done <- err:
		default: // the page was reloaded
		}
	})
	server := http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }() // it ends only by Close
	defer server.Close()

	challenge := sha256.Sum256([]byte(verifier))
	show("https://openrouter.ai/auth?" + url.Values{
		"callback_url":          {"http://" + listener.Addr().String() + path},
		"code_challenge":        {base64.RawURLEncoding.EncodeToString(challenge[:])},
		"code_challenge_method": {"S256"},
	}.Encode())
	select {
	case err := <-done:
		lastPage, stop := context.WithTimeout(ctx, time.Second)
		defer stop()
		_ = server.Shutdown(lastPage) // lets the browser get its page
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// redeem exchanges the code that the browser brought for a key, and saves that.
func (r *Registry) redeem(ctx context.Context, p Provider, code, verifier string) error {
	if code == "" {
		return errors.New("the sign-in was declined; nothing was saved")
	}
	service := account{Provider: p, env: r.env}.model("")
	proof := object{"code": code, "code_verifier": verifier, "code_challenge_method": "S256"}
	answer, err := service.fetchDocument(ctx, service.url+"/auth/keys", proof)
	if err != nil {
		return fmt.Errorf("%s gave no key, and nothing was saved: %w", p.ID, err)
	}
	return r.Login(ctx, p, answer.Get("key").Str)
}
