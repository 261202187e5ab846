package store

import (
	"errors"
	"fmt"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// ErrDamaged says that the file lacks something that it must hold.
var ErrDamaged = errors.New("not a whole archive")

// errTooNew says that a later smol wrote the file.
type errTooNew versions

func (v errTooNew) Error() string {
	if v.format > Format {
		return fmt.Sprintf("has format %d and this smol reads format %d", v.format, Format)
	}
	return "was indexed by a later smol than this one"
}

func sqliteCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return sqlite3.SQLITE_OK
}

func isUnwritable(err error) bool {
	switch sqliteCode(err) {
	case sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL, sqlite3.SQLITE_READONLY:
		return true
	}
	return false
}

// Explain words SQLite's errors for people, and returns any other error as it is.
func (s *Store) Explain(err error) error {
	code := sqliteCode(err)
	tooNew, isTooNew := errors.AsType[errTooNew](err)
	switch {
	case isTooNew:
		return fmt.Errorf("%s %s; it was left as it is. Upgrade smol, or restart this program if you have", s.Path(), tooNew.Error())
	case errors.Is(err, ErrDamaged) || code == sqlite3.SQLITE_CORRUPT || code == sqlite3.SQLITE_NOTADB:
		return fmt.Errorf("%s is damaged (%s) and was left as it is, since it may hold sessions that their hosts no longer have. "+
			"Restore it from a backup, or move it away to start a new archive", s.Path(), err.Error())
	case isUnwritable(err):
		return fmt.Errorf("%s cannot be written (%s); nothing in it was lost. "+
			"Check that its disk has room and that its folder is writable", s.Path(), err.Error())
	}
	return err
}
