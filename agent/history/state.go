package history

import (
	"encoding/json"
	"reflect"
)

// stateMark is the CustomType of a mark that holds a State.
const stateMark = "smol-state"

// State is how a session was set when it was last used. It belongs to the whole
// session, so going back to an earlier message does not bring back an earlier mode.
type State struct {
	Mode     string    `json:"mode,omitempty"`
	Model    string    `json:"model,omitempty"` // provider/name
	Thinking string    `json:"thinking,omitempty"`
	Server   Server    `json:"server,omitzero"` // the model's, if it was named by its URL
	Role     string    `json:"role,omitempty"`  // the role that the next prompt goes to
	Queue    []Waiting `json:"queue,omitempty"`
}

// Server is a compatible server that is named by its URL.
type Server struct {
	URL     string `json:"url"`
	API     string `json:"api,omitempty"`
	Context int    `json:"context,omitempty"`
	// KeyCheck is a short hash by which to tell that a key is the one that this server was sent.
	KeyCheck string `json:"keyCheck,omitempty"`
}

// Waiting is a prompt that the model has not got yet.
type Waiting struct {
	Text     string `json:"text"`
	Expanded string `json:"expanded,omitempty"`
	Role     string `json:"role,omitempty"`
}

// Mark is an entry that holds data for the agent itself. Neither the model nor the user sees it.
func Mark(customType string, data any) Entry {
	encoded, _ := json.Marshal(data) // The data is a plain struct.
	return Entry{Type: TypeMark, CustomType: customType, Data: encoded}
}

// Decode reads the entry's data into v, and reports whether the entry is a mark of that type.
func (e *Entry) Decode(customType string, v any) bool {
	return e.Type == TypeMark && e.CustomType == customType && json.Unmarshal(e.Data, v) == nil
}

// State returns the state that was last saved. A session without one has only its branch's model and thinking level.
func (l *Log) State() State {
	l.mu.Lock()
	defer l.mu.Unlock()
	state := l.state
	if state.Model == "" {
		state.Model, state.Thinking = l.path(l.leaf).Model()
	}
	return state
}

// SaveState records the state, if it has changed.
func (l *Log) SaveState(state State) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if reflect.DeepEqual(state, l.state) {
		return nil
	}
	l.started = l.started || len(state.Queue) > 0
	l.append(Mark(stateMark, state))
	return l.flush()
}
