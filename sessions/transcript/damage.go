package transcript

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// A DamageError says what is wrong with the content of a transcript. Reading it again gives the same error until it changes.
type DamageError string

func (e DamageError) Error() string { return string(e) }

// FaultError is the error for a panic that some content caused.
func FaultError(fault any) error { return DamageError(fmt.Sprint("a fault in smol: ", fault)) }

// explain words SQLite's errors about a host's database for people, and returns any other error as it
// is. It advises no repair: the file is the host's, which may be using it.
func explain(path string, err error) error {
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}
	switch failure.Code() & 0xff {
	case sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED:
		err = errors.New("another program has locked it; a later search tries again")
	case sqlite3.SQLITE_NOTADB:
		err = errors.New("it is not a SQLite database")
	case sqlite3.SQLITE_CORRUPT:
		err = errors.New("the database is damaged")
	case sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY:
		return whyUnopened(path)
	case sqlite3.SQLITE_ERROR:
		if strings.Contains(err.Error(), "no such ") {
			err = fmt.Errorf("its tables are not the known ones, and a newer smol may read it: %s", err.Error())
		}
	}
	return &fs.PathError{Op: "read", Path: path, Err: err}
}

// whyUnopened finds the cause that SQLite does not tell.
func whyUnopened(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	_ = file.Close() // It was not even read.
	const cause = "its -wal and -shm files cannot be opened or made; check the permissions in its folder"
	return &fs.PathError{Op: "read", Path: path, Err: errors.New(cause)}
}
