package text

import "strings"

// ShellWord quotes s as one word for a POSIX shell, if it needs that.
func ShellWord(s string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-:"
	if s != "" && strings.Trim(s, plain) == "" {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// powerShellQuotes doubles each character that PowerShell takes for a single quote.
var powerShellQuotes = strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛")

// PowerShellWord quotes s as one word for PowerShell, if it needs that.
func PowerShellWord(s string) string {
	if ShellWord(s) == s {
		return s
	}
	return "'" + powerShellQuotes.Replace(s) + "'"
}
