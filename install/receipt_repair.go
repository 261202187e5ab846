package install

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"smol/internal/configedit"
)

// repairMark follows a file's path in the key of a repair. That goes on with the hash of a text, and the edits for it.
const repairMark = "#repair:"

func repairKey(path string, text []byte) string {
	return fmt.Sprintf("%s%s%x:", path, repairMark, sha256.Sum256(text))
}

// recordRepair records how to get the original from what an uninstall would leave. The two differ where
// install had to replace something empty, such as null. Only that is kept, since the file may hold keys.
func (r receipt) recordRepair(path string, left, original []byte) {
	if left != nil && !bytes.Equal(left, original) {
		r[repairKey(path, left)+configedit.JSON(udiff.Bytes(left, original))] = true
	}
}

// repair returns a file's original bytes, or left if the user has changed the file since. It forgets the file's repairs.
func (r receipt) repair(path string, left []byte) []byte {
	repaired := left
	for key := range r {
		if !strings.HasPrefix(key, path+repairMark) {
			continue
		}
		delete(r, key)
		stored, fits := strings.CutPrefix(key, repairKey(path, left))
		var edits []udiff.Edit
		if !fits || json.Unmarshal([]byte(stored), &edits) != nil {
			continue
		}
		if original, err := udiff.Apply(string(left), edits); err == nil {
			repaired = []byte(original)
		}
	}
	return repaired
}
