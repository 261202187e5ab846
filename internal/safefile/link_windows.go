package safefile

import (
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"unicode/utf16"

	"golang.org/x/sys/windows"

	"smol/internal/disk"
)

// link makes a junction where one will do, since a symbolic link takes an administrator or Developer Mode.
// It does not use [os.Root.Symlink], which links a folder outside the root as if it were a file.
func link(dir *os.Root, target, name string) error {
	path := filepath.Join(dir.Name(), name)
	if !filepath.IsAbs(target) || !disk.IsDir(target) {
		err := os.Symlink(target, path)
		if errors.Is(err, windows.ERROR_PRIVILEGE_NOT_HELD) {
			return errors.New("this link needs Developer Mode, in the settings of Windows")
		}
		return err
	}
	if err := dir.Mkdir(name, 0o700); err != nil {
		return err
	}
	err := makeJunction(path, target)
	if err != nil {
		_ = dir.Remove(name)
	}
	return err
}

// makeJunction turns an empty folder into a junction.
func makeJunction(folder, target string) error {
	const flags = windows.FILE_FLAG_OPEN_REPARSE_POINT | windows.FILE_FLAG_BACKUP_SEMANTICS
	handle, err := windows.CreateFile(windows.StringToUTF16Ptr(folder), windows.GENERIC_WRITE, 0, nil, windows.OPEN_EXISTING, flags, 0)
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	data := junctionData(target)
	var returned uint32
	return windows.DeviceIoControl(handle, windows.FSCTL_SET_REPARSE_POINT, &data[0], uint32(len(data)), nil, 0, &returned, nil)
}

// junctionData is a REPARSE_DATA_BUFFER. It holds the target as the kernel spells it, and an empty name for display.
func junctionData(target string) []byte {
	path := utf16.Encode([]rune(`\??\` + target))
	size := uint16(2 * len(path))
	header := struct {
		Tag                                      uint32
		Length, Reserved                         uint16
		PathStart, PathSize, NameStart, NameSize uint16
	}{Tag: windows.IO_REPARSE_TAG_MOUNT_POINT, Length: 8 + size + 4, PathSize: size, NameStart: size + 2}
	data, _ := binary.Append(nil, binary.LittleEndian, header) // Both values have a fixed size.
	data, _ = binary.Append(data, binary.LittleEndian, append(path, 0, 0))
	return data
}
