package page

import (
	"sync"

	"smol/internal/config"
	"smol/internal/keys"
	"smol/internal/secrets"
)

// Redactor returns the function that takes the secrets out of an entry before it is shown. A person can
// write one into a file, and so could earlier rules. The user's keys are read on first use.
func Redactor(env config.Env) func(entry string) string {
	redactor := sync.OnceValue(func() secrets.Redactor { return keys.Redactor(env) })
	return func(entry string) string { return redactor().Redact(entry) }
}
