// Package transcript finds the conversations that coding agents keep on disk and reads them all as
// one kind of [Message]. It never changes a host's files. Text that a host injected and smol's own
// replies are left out, and a record that it does not know is counted and passed over.
//
//	Host ─Stores─▶ Store ─List─▶ Source ─Read─▶ Message, Message, … ─▶ Sink
//	                                      ▲
//	                        Cursor: where the last read stopped
//
// A store is a folder or a database. A source is one transcript in it: a session, or a subagent's
// share of one.
//
// # Adding a host
//
// A host is a row in internal/host (its names and folders), a row in [Hosts], and a file host_NAME.go
// unless it shares another host's format. That file declares a format, which names the host's stores,
// its tools and the tags around its own text, and holds the functions that list and read a store.
// They build on one of three ways through a transcript:
//
//	reader.lines     a JSON Lines file that the host appends to
//	reader.document  one JSON value that the host rewrites
//	reader.rows      the messages of a session in a database
//
// and report what they find through reader.say, reader.call and reader.result, which remove injected
// text and fill in the references. Put a store that the host wrote under fixtures/stores, or else one
// composed in its shapes as NAME-composed, and `go test -update` writes its story to testdata for review.
package transcript
