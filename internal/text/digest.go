package text

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// Digest stands for some texts without keeping them. It is the first hex digits of their SHA-256, with a NUL
// between each two. Stored files and their names hold digests, so this must never change.
func Digest(digits int, parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:])[:digits]
}
