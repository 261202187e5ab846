// Package sqlite registers the SQLite driver, and holds what the archive and the readers of hosts'
// databases both need of it.
package sqlite

import (
	"database/sql"
	"net/url"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver
)

// URI names a database file in a way that keeps ? and # in its path from being read as options.
func URI(path, options string) string {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}
	return address.String()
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
