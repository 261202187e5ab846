package web

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"smol/agent"
)

// maxRequest holds the largest file that the editor opens, however JSON escapes it.
const maxRequest = 8 * maxFile

// A request is the arguments of any call; each reads those that it needs.
type request struct {
	Workspace string // a workspace's ID
	Session   string // a session's ID, or its start
	Port      uint16 // of the app in the panel

	Path    string
	Text    string // what was typed, searched for or edited, or a resource's URI
	Version string // of the file that Text was edited from
	Form    form   // of that file
	Kept    bool   // the latest listing of the files will do

	Delivery agent.Delivery
	Approval string
	Decision agent.Decision
	Launch   Launch
}

// A call answers JSON with JSON. Its error goes to the user as plain text.
type call func(context.Context, request) (any, error)

func (c call) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var args request
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequest)).Decode(&args); err != nil {
		why := fmt.Sprintf("the request is not JSON of at most %d MiB; nothing was done", maxRequest>>20)
		http.Error(w, why, http.StatusBadRequest)
		return
	}
	result, err := c(r.Context(), args)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(result) // the page may have gone
}
