package safefile

import (
	"crypto/sha256"
	"encoding/hex"
)

// Checksum tells a file's bytes from any others. For nil, which stands for no file, it is empty.
func Checksum(data []byte) string {
	if data == nil {
		return ""
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}
