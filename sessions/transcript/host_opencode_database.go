package transcript

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"smol/internal/sqlite"
)

// Version 1 of opencode keeps conversations in the tables session, message and part, and version 2 in
// session_v2, session_message and session_part. No other table is queried: several hold access tokens.
//
// At its first start, version 2 copies the old sessions with their ids and leaves the old tables. Either
// version may then go on with a session, so a session here is the messages of both, each id once. Where
// both have a message the original is read, since the copy lacks output that the model no longer sees.

// An opencodeSession is a row of session or session_v2, or of both.
type opencodeSession struct {
	header
	revert           string
	created, updated int64
	stamp            string
	inOld, inNew     bool
	hasPartsTable    bool // session_part came with a later release of version 2
}

func listOpencodeDatabase(s *Store, folder string) {
	s.listDatabase(func(db *database) error {
		sessions, err := opencodeSessions(db)
		for _, session := range sessions {
			s.addSession(session.id, session.stamp, time.UnixMilli(session.updated), func(r *reader, tx *sql.Tx) error {
				return opencodeReader{r, folder}.readDatabase(tx, session)
			})
		}
		return err
	})
}

func opencodeSessions(db *database) ([]opencodeSession, error) {
	older, oldErr := queryOpencodeSessions(db, "session", "part")
	newer, newErr := queryOpencodeSessions(db, "session_v2", "session_message", "session_part")
	if err := cmp.Or(oldErr, newErr); err != nil {
		return nil, err
	}
	if older == nil && newer == nil {
		return nil, errors.New("it has neither of the tables session and session_v2; a newer smol may read it")
	}
	copies := map[string]*opencodeSession{}
	for i := range newer {
		newer[i].inNew = true
		copies[newer[i].id] = &newer[i]
	}
	// Version 2 copies sessions in descending order of id, and leaves the old rows of one that it deletes.
	// So a session without a copy was deleted if it lay unused before a copied one began, and had had its turn.
	var latestCopied opencodeSession
	for _, session := range older {
		if copies[session.id] != nil && session.created > latestCopied.created {
			latestCopied = session
		}
	}
	var uncopied []opencodeSession
	for _, session := range older {
		session.inOld = true
		if copied := copies[session.id]; copied != nil {
			copied.merge(session)
		} else if session.updated >= latestCopied.created || session.id < latestCopied.id {
			uncopied = append(uncopied, session)
		}
	}
	return append(newer, uncopied...), nil
}

// merge takes in the session's row of version 1. The version that was used last describes the session.
func (s *opencodeSession) merge(old opencodeSession) {
	s.inOld = true
	s.stamp += old.stamp
	if old.updated > s.updated {
		s.header, s.revert = old.header, old.revert
		s.updated = old.updated
	}
}

// queryOpencodeSessions returns the sessions in a table, or nil if there is no such table. The stamps
// of the active ones cover their latest rows in the changing tables.
func queryOpencodeSessions(db *database, table string, changing ...string) ([]opencodeSession, error) {
	columns, err := db.columns(table)
	if len(columns) == 0 {
		return nil, err
	}
	var next opencodeSession
	changes := "''"
	for _, name := range changing {
		if name == "session_part" {
			partColumns, _ := db.columns(name) // An error shows in the query below.
			next.hasPartsTable = len(partColumns) > 0
			if !next.hasPartsTable {
				continue
			}
		}
		changes += fmt.Sprintf(` || CASE
			WHEN id IN (SELECT id FROM %[1]s ORDER BY time_updated DESC LIMIT ?1)
				OR id IN (SELECT session_id FROM %[2]s ORDER BY rowid DESC LIMIT ?1 * 8)
			THEN (SELECT count(*) || '.' || total(time_updated %% 1000000007) FROM (
				SELECT time_updated FROM %[2]s WHERE session_id = %[1]s.id ORDER BY rowid DESC LIMIT 100))
			ELSE '' END`, table, name)
	}
	query := fmt.Sprintf(`SELECT id, coalesce(parent_id, ''), directory, coalesce(title, ''), %s, %s + 0, time_updated, %s FROM %s`,
		columns.text("revert"), columns.text("time_created"), changes, table)
	fields := []any{&next.id, &next.parent, &next.project, &next.title, &next.revert, &next.created, &next.updated, &next.stamp}
	sessions := []opencodeSession{}
	err = sqlite.EachRow(db, query, []any{activeSessions}, fields, func() {
		next.stamp = strconv.FormatInt(next.updated, 36) + Fingerprint(next.title+next.revert) + next.stamp
		next.title = opencodeTitle(next.title)
		sessions = append(sessions, next)
	})
	return sessions, err
}

const (
	opencodeOldRows = `
		SELECT id, time_created,
			(SELECT count(*) || '.' || total(time_updated % 1000000007) FROM part WHERE message_id = message.id)
		FROM message WHERE session_id = ? ORDER BY time_created, id`
	opencodeNewRows = `
		SELECT id, time_created, time_updated || '.' || octet_length(data)
		FROM session_message WHERE session_id = ? ORDER BY seq`
	// The parts of an answer that still streams change without their message.
	opencodeNewRowsWithParts = `
		SELECT id, time_created, time_updated || '.' || octet_length(data) || '.' ||
			(SELECT total(time_updated % 1000000007) FROM session_part WHERE message_id = session_message.id)
		FROM session_message WHERE session_id = ? ORDER BY seq`
)

func (o opencodeReader) readDatabase(tx *sql.Tx, session opencodeSession) error {
	rows, isOld, err := opencodeRows(tx, session)
	if err != nil {
		return err
	}
	return o.rows(session.header, untilUndone(rows, gjson.Parse(session.revert)), func(message row) error {
		if isOld[message.id] {
			return o.readOldMessage(tx, message.id)
		}
		return o.readNewMessage(tx, message.id, session.hasPartsTable)
	})
}

// opencodeRows returns a session's messages in order, and which of them version 1 wrote.
func opencodeRows(tx *sql.Tx, session opencodeSession) (rows []row, isOld map[string]bool, err error) {
	if session.inOld {
		rows, err = queryRows(tx, opencodeOldRows, session.id)
	}
	isOld = map[string]bool{}
	for _, message := range rows {
		isOld[message.id] = true
	}
	if err != nil || !session.inNew {
		return rows, isOld, err
	}
	query := opencodeNewRows
	if session.hasPartsTable {
		query = opencodeNewRowsWithParts
	}
	newer, err := queryRows(tx, query, session.id)
	rows = append(rows, slices.DeleteFunc(newer, func(message row) bool { return isOld[message.id] })...)
	if session.inOld {
		slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(a.created, b.created) })
	}
	return rows, isOld, err
}

func (o opencodeReader) readOldMessage(tx *sql.Tx, id string) error {
	var data string
	// Only a prompt grows past the limit, by the diffs of its turn.
	query := `SELECT coalesce(` + bounded("data") + `, '{"role":"user"}') FROM message WHERE id = ?`
	if err := tx.QueryRow(query, id).Scan(&data); err != nil {
		return err
	}
	message := gjson.Parse(data)
	err := o.eachRecord(tx, `SELECT `+bounded("data")+` FROM part WHERE message_id = ? ORDER BY id`, id, func(part gjson.Result) {
		o.part(message, part)
	})
	o.failure(message)
	return err
}

func (o opencodeReader) readNewMessage(tx *sql.Tx, id string, hasPartsTable bool) error {
	var kind string
	if err := tx.QueryRow(`SELECT type FROM session_message WHERE id = ?`, id).Scan(&kind); err != nil {
		return err
	}
	var parts []gjson.Result
	if hasPartsTable && kind == "assistant" {
		query := `SELECT ` + bounded("data") + ` FROM session_part WHERE message_id = ? ORDER BY ordinal`
		if err := o.eachRecord(tx, query, id, func(part gjson.Result) { parts = append(parts, part) }); err != nil {
			return err
		}
	}
	return o.eachRecord(tx, `SELECT `+bounded("data")+` FROM session_message WHERE id = ?`, id, func(message gjson.Result) {
		o.message(kind, message, parts)
	})
}
