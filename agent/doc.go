// Package agent is a small coding agent, and the SDK for building on it.
//
// A [Session] is all that a front needs. It sends what the user typed with
// [Session.Send], draws the events of [Session.Watch], and answers approvals
// with [Session.Answer]. A script needs only [Run]. All methods of a Session
// are safe for concurrent use.
//
// Inside, input goes one way and events come back:
//
//	Send ─┬─ /command ──▶ command.Set
//	      └─ prompt ────▶ queue.Queue ─▶ conversation.loop ─┬─▶ model
//	                                                        └─▶ tools: builtin, mcpclient, task
//	Watch ◀── feed ◀── events from all of them
//
// A conversation is one exchange with a model, the user's or a subagent's, and
// loop.go is its whole logic. The parts under internal/ each guard their own
// state, and report changes to the feed, which holds the State that fronts see.
//
// The agent meets smol's tools, snapshot and workflow as any host does, through an MCP client.
package agent
