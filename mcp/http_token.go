package mcp

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"runtime"
	"strings"

	"smol/internal/config"
	"smol/internal/safefile"
	"smol/internal/textfile"
)

// bearerToken is SMOL_TOKEN, or else the token kept in smol's folder, made on
// first use. Loopback needs one too, because other accounts share it.
func bearerToken(ctx context.Context, env config.Env) (config.Key, error) {
	token, err := env.UserKey("SMOL_TOKEN")
	if err != nil || token.Value != "" {
		return config.Key{Value: token.Value, Source: "SMOL_TOKEN"}, err
	}
	token.Source = env.Data("token")
	err = safefile.New(env.Data(), env.Now).Edit(ctx, safefile.File{Path: token.Source}, func(old []byte) ([]byte, error) {
		token.Value = strings.TrimSpace(textfile.Decode(old))
		if token.Value != "" {
			return old, nil
		}
		token.Value = rand.Text()
		return []byte(token.Value + "\n"), nil
	})
	if err != nil {
		return token, err
	}
	info, err := os.Stat(token.Source)
	if err == nil && runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		err = fmt.Errorf("other accounts can read %s, so nothing was served; delete it to get a new token", token.Source)
	}
	return token, err
}
