package transcript

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"smol/internal/host"
	"smol/internal/sqlite"
	"smol/internal/textfile"
)

// A database is a host's SQLite file, open for reading. Several hosts keep credentials in the same
// file, so a query names the tables and columns that it needs and never uses *.
type database struct {
	*sql.DB
	path string
	// unlocked is the file's stamp if it is read without locks, and else empty.
	unlocked string
}

// openDatabase opens a host's database. Even a reader would leave -wal and -shm files beside one
// that is not in use, so that one is read without locks; outcome then tells whether it stayed unused.
func openDatabase(path string) (*database, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "open", Path: path, Err: textfile.ErrNotFile}
	}
	if info.Size() == 0 { // SQLite would take it for a new database, and delete its log.
		return nil, &fs.PathError{Op: "open", Path: path, Err: errors.New("the file is empty")}
	}
	db, options := &database{path: path}, "mode=ro&_pragma=busy_timeout(250)" // Every search waits this long for a lock.
	if fileStamp(path+"-wal") == "" {
		db.unlocked = stamp(info)
		options += "&immutable=1"
	}
	db.DB, err = sql.Open("sqlite", sqlite.URI(path, options))
	return db, err
}

// outcome returns the error of a use of the database, given that of its queries. A change meanwhile can look like damage.
func (db *database) outcome(err error) error {
	if db.unlocked != "" && fileStamp(db.path) != db.unlocked {
		return errors.New("the database changed while it was read; a later search tries again")
	}
	return explain(db.path, err)
}

func (db *database) close() { _ = db.Close() } // It was only read.

// columns holds the names of a table's columns. A table that does not exist has none.
type columns []string

func (db *database) columns(table string) (names columns, err error) {
	var name string
	err = sqlite.EachRow(db, `SELECT name FROM pragma_table_info(?)`, []any{table}, []any{&name}, func() {
		names = append(names, name)
	})
	return names, err
}

// text returns an SQL expression for a column that may be NULL, or missing in other versions of the host.
func (c columns) text(name string) string {
	if slices.Contains(c, name) {
		return "coalesce(" + bounded(name) + ", '')"
	}
	return "''"
}

// database opens the one at the store's path, until the store is closed.
func (s *Store) database() (db *database, err error) {
	s.opening.Lock()
	defer s.opening.Unlock()
	if s.db == nil {
		s.db, err = openDatabase(s.Path)
	}
	return s.db, err
}

// listDatabase has list add the sessions of the database at the store's path, if there is one. The
// sessions serve later listings too while the database is unchanged, so they must not keep it.
func (s *Store) listDatabase(list func(*database) error) {
	sources, err := unlessUnchanged(s.Path, func() ([]Source, error) {
		db, err := s.database()
		if err != nil {
			return nil, err
		}
		err = list(db)
		return s.sources, db.outcome(cmp.Or(err, s.err))
	})
	s.fail(err)
	s.sources = slices.Clone(sources)
	for i := range s.sources {
		s.sources[i].Store = s
	}
}

// inDatabase opens a database that is not a store's own, for one use.
func inDatabase(path string, use func(*database) error) error {
	db, err := openDatabase(path)
	if err != nil {
		return err
	}
	defer db.close()
	return db.outcome(use(db))
}

// addSession adds a session of the store's database. read sees the database as it was at one moment.
func (s *Store) addSession(id, stamp string, modified time.Time, read func(*reader, *sql.Tx) error) *Source {
	inTransaction := func(r *reader) error {
		db, err := r.source.Store.database()
		if err != nil {
			return err
		}
		tx, err := db.Begin()
		if err != nil {
			return db.outcome(err)
		}
		defer func() { _ = tx.Rollback() }()
		return db.outcome(read(r, tx))
	}
	s.sources = append(s.sources, Source{Store: s, Name: s.Path + "#" + id, Stamp: stamp, Modified: modified, read: inTransaction})
	return &s.sources[len(s.sources)-1]
}

// A header is what a store says about a session as a whole.
type header struct{ id, parent, project, title string }

// inEditor marks a session as one that its host's command line cannot resume.
func (h header) inEditor() header {
	h.id += host.EditorSuffix
	if h.parent != "" {
		h.parent += host.EditorSuffix
	}
	return h
}

func (r *reader) describe(h header) {
	r.ID, r.Parent = h.id, h.parent
	r.Project, r.Title = h.project, h.title
}

// A row is a message in a store that can change or delete any of its messages.
type row struct {
	id      string
	created int64  // Unix milliseconds
	version string // differs whenever the message has changed
}

// rows calls read for the messages that follow those read before, if none of those has changed, and
// otherwise for all. The last message may still be growing, so the next read begins with it again.
func (r *reader) rows(session header, rows []row, read func(row) error) error {
	if r.Offset == 0 || r.Offset > int64(len(rows)) || rowsChecksum(rows[:r.Offset]) != r.Check {
		r.restart()
	}
	r.describe(session)
	for i := int(r.Offset); i < len(rows); i++ {
		if err := r.ctx.Err(); err != nil {
			return err
		}
		if i == len(rows)-1 {
			r.Offset, r.Check = int64(i), rowsChecksum(rows[:i])
			r.settle()
		}
		r.atMillis(rows[i].created)
		if err := read(rows[i]); err != nil {
			return err
		}
	}
	return nil
}

func rowsChecksum(rows []row) (sum uint32) {
	for _, row := range rows {
		sum = crc32.Update(sum, crc32.IEEETable, []byte(row.id+row.version))
	}
	return sum
}

// items is rows for the messages of a document, each of which has its time in milliseconds at the path created.
func (r *reader) items(session header, list gjson.Result, created string, read func(gjson.Result)) error {
	var rows []row
	byID := map[string]gjson.Result{}
	for _, item := range list.Array() {
		id := strconv.Itoa(len(rows))
		byID[id] = item
		rows = append(rows, row{id: id, created: item.Get(created).Int(), version: fmt.Sprint(textSum(item.Raw))})
	}
	return r.rows(session, rows, func(next row) error {
		read(byID[next.id])
		return nil
	})
}

// queryRows runs a query for one session that selects a row's id, time and version.
func queryRows(tx *sql.Tx, query, session string) (rows []row, err error) {
	var next row
	err = sqlite.EachRow(tx, query, []any{session}, []any{&next.id, &next.created, &next.version}, func() {
		rows = append(rows, next)
	})
	return rows, err
}

// bounded returns an SQL expression for a column of JSON, which is NULL if the value is over MaxRecord.
func bounded(column string) string {
	return fmt.Sprintf("CASE WHEN octet_length(%s) <= %d THEN %[1]s END", column, MaxRecord)
}

// eachRecord runs a query for one id that selects one bounded column, and visits each value.
func (r *reader) eachRecord(tx *sql.Tx, query, id string, visit func(gjson.Result)) error {
	var record sql.NullString
	return sqlite.EachRow(tx, query, []any{id}, []any{&record}, func() {
		if record.Valid {
			visit(gjson.Parse(record.String))
		} else {
			r.skip(overLimit)
		}
	})
}
