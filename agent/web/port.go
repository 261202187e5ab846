package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"smol/agent"
	"smol/internal/safefile"
)

// DefaultPort is where the page is served unless the user names another.
const DefaultPort = 7433

// ErrNotRunning reports that there is no server to join.
var ErrNotRunning = errors.New("no server is running")

func address(port int) string { return "127.0.0.1:" + strconv.Itoa(port) }

// listen does not move to a free port by itself: an installed app is tied to its own.
func listen(port int) (net.Listener, error) {
	listener, err := net.Listen("tcp", address(port))
	if err == nil || errors.Is(err, os.ErrPermission) {
		return listener, err
	}
	for next := port + 1; next <= min(port+100, 65535); next++ {
		if free, err := net.Listen("tcp", address(next)); err == nil {
			_ = free.Close()
			return nil, fmt.Errorf("port %d is taken, and %d is free: smol-agent --web %[2]d", port, next)
		}
	}
	return nil, err
}

func portFile(env agent.Env, port int, suffix string) string {
	return env.Data("agent", "web", strconv.Itoa(port)+suffix)
}

// publishToken leaves the token where a later run can Join. The lock beside it says
// that the server lives, so that no stranger on the port is called after a crash.
func publishToken(ctx context.Context, env agent.Env, port int, token string) (release func() error, err error) {
	file := safefile.File{Path: portFile(env, port, ".token")}
	_ = os.Remove(file.Path) // a file that is left over would keep its permissions
	err = safefile.New(env.Data(), env.Now).Edit(ctx, file, func([]byte) ([]byte, error) { return []byte(token), nil })
	if err != nil {
		return nil, err
	}
	lock := flock.New(portFile(env, port, ".lock"))
	release = func() error {
		_ = os.Remove(file.Path) // the token dies with the server, even if its file stays
		return lock.Close()
	}
	return release, lock.Lock()
}

// Join hands a launch to the user's server on port, or with port 0 to any, and returns its link.
func Join(ctx context.Context, env agent.Env, port int, l Launch) (link string, err error) {
	entries, _ := os.ReadDir(env.Data("agent", "web")) // no folder, no server
	for _, entry := range entries {
		found, err := strconv.Atoi(strings.TrimSuffix(entry.Name(), ".token"))
		if err != nil || port != 0 && found != port {
			continue
		}
		lock := flock.New(portFile(env, found, ".lock"))
		free, err := lock.TryRLock()
		if errors.Join(err, lock.Close()) == nil && !free {
			return join(ctx, env, found, l)
		}
	}
	return "", ErrNotRunning
}

func join(ctx context.Context, env agent.Env, port int, l Launch) (link string, err error) {
	token, err := os.ReadFile(portFile(env, port, ".token"))
	if err != nil {
		return "", err
	}
	args, _ := json.Marshal(request{Launch: l}) // strings and booleans
	url := "http://" + address(port) + "/api/launch"
	ask, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(args))
	if err != nil {
		return "", err
	}
	ask.Header.Set("Authorization", "Bearer "+string(token))
	reply, err := env.HTTP.Do(ask)
	if err != nil {
		return "", err
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		why, _ := io.ReadAll(reply.Body)
		return "", errors.New(strings.TrimSpace(string(why)))
	}
	err = json.NewDecoder(reply.Body).Decode(&link)
	return link, err
}
