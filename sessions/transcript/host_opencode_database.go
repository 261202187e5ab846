package transcript

import (
	"cmp"
	"database/sql"
	"strconv"
	"time"

	"github.com/tidwall/gjson"
)

// These queries touch only session, message and part: the same database holds access tokens.
const (
	opencodeSessions = `
		SELECT id, coalesce(parent_id, ''), directory, title, time_updated, CASE
			WHEN id IN (SELECT id FROM session ORDER BY time_updated DESC LIMIT ?1)
				OR id IN (SELECT session_id FROM part ORDER BY rowid DESC LIMIT ?1 * 8)
			THEN (SELECT count(*) || '.' || total(time_updated % 1000000007) FROM (
				SELECT time_updated FROM part WHERE session_id = session.id ORDER BY rowid DESC LIMIT 100))
			ELSE '' END
		FROM session`
	opencodeMessages = `
		SELECT id, time_created,
			(SELECT count(*) || '.' || total(time_updated % 1000000007) FROM part WHERE message_id = message.id)
		FROM message WHERE session_id = ? ORDER BY time_created, id`
)

func listOpencodeDatabase(s *Store, folder string) {
	db, intact, err := openDatabase(s.Path)
	if err != nil {
		s.fail(err)
		return
	}
	s.db = db
	var row opencodeSession
	var updated int64
	var parts string
	s.fail(EachRow(db, opencodeSessions, []any{activeSessions}, []any{&row.id, &row.parent, &row.directory, &row.title, &updated, &parts}, func() {
		session := row
		session.folder = folder
		s.sources = append(s.sources, Source{
			Store: s, Name: s.Path + "#" + row.id, Modified: time.UnixMilli(updated),
			Stamp: strconv.FormatInt(updated, 36) + Fingerprint(row.title) + parts,
			read:  func(r *reader) error { return cmp.Or(readOpencodeRows(r, db, session), intact()) },
		})
	}))
	s.fail(intact())
}

func readOpencodeRows(r *reader, db *sql.DB, session opencodeSession) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	var row opencodeMessage
	err = EachRow(tx, opencodeMessages, []any{session.id}, []any{&row.id, &row.created, &row.version}, func() {
		session.messages = append(session.messages, row)
	})
	if err != nil {
		return err
	}
	session.load = func(id string, visit func(message, part gjson.Result)) error {
		var message, part string
		if err := tx.QueryRow(`SELECT data FROM message WHERE id = ?`, id).Scan(&message); err != nil {
			return err
		}
		return EachRow(tx, `SELECT data FROM part WHERE message_id = ? ORDER BY id`, []any{id}, []any{&part}, func() {
			visit(gjson.Parse(message), gjson.Parse(part))
		})
	}
	return session.read(r)
}
