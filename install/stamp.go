package install

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"strings"
)

// A file that is wholly smol's has a stamp with a checksum of its text. One that
// the user has edited is theirs, and is neither replaced nor removed.
const (
	stampStart = "Written by smol install ("
	blankSum   = "00000000"
	blankStamp = stampStart + blankSum + "). Once you edit this file, smol leaves it alone."
)

var errUsersFile = errors.New("the file is the user's")

// stamp fills in the checksum, or returns nil if data has no stamp. Line ends do
// not count, since git changes them.
func stamp(data []byte) []byte {
	head, rest, found := strings.Cut(strings.ReplaceAll(string(data), "\r\n", "\n"), stampStart)
	if !found || len(rest) < len(blankSum) {
		return nil
	}
	rest = rest[len(blankSum):]
	return fmt.Appendf(nil, "%s%s%08x%s", head, stampStart, crc32.ChecksumIEEE([]byte(head+rest)), rest)
}

// stampedFile is a file that is wholly smol's. Its content holds blankStamp.
func (t target) stampedFile(name, content string) part {
	return part{
		id: name, file: t.file(name), add: replaceStamped(stamp([]byte(content))), remove: replaceStamped(nil),
		isIn: func(data []byte) bool { return stamp(data) != nil },
	}
}

// replaceStamped puts wanted in the place of a file, if smol wrote that and nobody has edited it.
func replaceStamped(wanted []byte) edit {
	return func(old []byte, _ receipt) ([]byte, error) {
		current := bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n"))
		asStamped := stamp(old)
		switch {
		case old == nil:
			return wanted, nil
		case wanted == nil && asStamped == nil: // there is nothing of smol's to remove
			return old, nil
		case bytes.Equal(current, wanted):
			return old, nil
		case asStamped == nil || !bytes.Equal(current, asStamped):
			return nil, errUsersFile
		}
		return wanted, nil
	}
}
