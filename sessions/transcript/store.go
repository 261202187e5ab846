package transcript

import (
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	_ "modernc.org/sqlite" // the driver
)

// A Store is a folder or database in which a host keeps transcripts.
type Store struct {
	Host *Host
	Path string
	// Leftover marks a store that the host copied into a newer one and no longer deletes from.
	Leftover bool
	// Version is that of the store's reader. A transcript that an earlier one read is worth reading again.
	Version int

	list    func(*Store)
	sources []Source
	err     error
	db      *sql.DB
}

// List returns the store's transcripts; a store that does not exist has none. With an error, the
// list holds those that could be seen. Close the store once they are read.
func (s *Store) List() ([]Source, error) {
	s.sources, s.err = nil, nil
	s.list(s)
	return s.sources, s.err
}

// Close releases what List opened.
func (s *Store) Close() {
	if s.db != nil {
		_ = s.db.Close() // It was only read.
	}
}

// fail keeps the first reason why the list may be incomplete.
func (s *Store) fail(err error) {
	if s.err == nil && !errors.Is(err, fs.ErrNotExist) {
		s.err = err
	}
}

// walk visits the regular files down to depth folders below dir whose names have one of the suffixes.
func (s *Store) walk(dir string, depth int, visit func(path string, info fs.FileInfo), suffixes ...string) {
	entries, err := os.ReadDir(dir)
	s.fail(err)
	for _, entry := range entries {
		path := dir + string(filepath.Separator) + entry.Name()
		linked := entry.Type()&fs.ModeSymlink != 0
		folder := entry.IsDir()
		if wanted := hasSuffix(path, suffixes); linked || wanted && !folder {
			info, err := os.Stat(path)
			if err != nil {
				if linked && s.err == nil {
					s.err = err // What it points to may be on a disk that is away.
				}
				s.fail(err)
				continue
			}
			if folder = info.IsDir(); wanted && info.Mode().IsRegular() {
				visit(path, info)
			}
		}
		if folder && depth > 0 && entry.Name() != claudeResults {
			s.walk(path, depth-1, visit, suffixes...)
		}
	}
}

func hasSuffix(name string, suffixes []string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(name, suffix) {
			return true
		}
	}
	return false
}

func (s *Store) addFile(path string, info fs.FileInfo, read func(*reader) error) *Source {
	s.sources = append(s.sources, Source{Store: s, Name: path, Stamp: stamp(info), Modified: info.ModTime(), read: read})
	return &s.sources[len(s.sources)-1]
}

func stamp(info fs.FileInfo) string {
	return strconv.FormatInt(info.Size(), 36) + "." + strconv.FormatInt(info.ModTime().UnixNano(), 36)
}

// DatabaseURI names a SQLite file in a way that keeps ? and # in its path from being read as options.
func DatabaseURI(path, options string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}).String()
}

// openDatabase opens a host's database for reading. Even a reader would leave -wal and -shm files
// beside one that is not in use, so that is read without locks; intact then tells whether it stayed so.
func openDatabase(path string) (db *sql.DB, intact func() error, err error) {
	before, err := os.Stat(path)
	if err != nil {
		return nil, nil, err
	}
	options, intact := "mode=ro&_pragma=busy_timeout(2000)", func() error { return nil }
	if _, err := os.Stat(path + "-wal"); err != nil {
		options += "&immutable=1"
		intact = func() error {
			if after, err := os.Stat(path); err != nil || stamp(after) != stamp(before) {
				return errors.New("the database changed while it was read")
			}
			return nil
		}
	}
	db, err = sql.Open("sqlite", DatabaseURI(path, options))
	return db, intact, err
}

// A Querier is a database or a transaction.
type Querier interface {
	Query(query string, args ...any) (*sql.Rows, error)
}

// EachRow scans each row of a query into the targets, and then calls visit.
func EachRow(db Querier, query string, args, targets []any, visit func()) error {
	rows, err := db.Query(query, args...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		visit()
	}
	return rows.Err()
}
