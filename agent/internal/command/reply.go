package command

// Reply is what a front must do after Session.Send. Whatever is merely to be read comes as events.
type Reply struct {
	Ask   *Ask   `json:"ask,omitempty"`
	Draft string `json:"draft,omitempty"` // text for the editor: the prompt that /tree or /fork went back to
	File  *File  `json:"file,omitempty"`  // only for a front that takes downloads
}

// File is a text file for the user to save.
type File struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// Ask is a command's question. It keeps no state: the answer is another input
// for Session.Send, and to cancel is to send nothing.
type Ask struct {
	Title   string   `json:"title"`
	Text    string   `json:"text,omitempty"`    // more about it, in plain text
	Choices []Choice `json:"choices,omitempty"` // a confirmation has two

	// Search, if set, replaces filtering: send Search + " " + the typed words for a new Ask.
	Search string `json:"search,omitempty"`
	// Secret, if set, asks for hidden input instead of a choice: send Secret + " " + what was typed,
	// and keep it out of any history.
	Secret string `json:"secret,omitempty"`
}

// Choice is one answer to an Ask.
type Choice struct {
	Label   string `json:"label"`
	Detail  string `json:"detail,omitempty"`
	Tree    string `json:"tree,omitempty"` // lines such as "│ ├ " that go before the label
	Current bool   `json:"current,omitempty"`

	Input string `json:"input"`          // send this to choose it; if empty, just close
	Save  string `json:"save,omitempty"` // or this, to make it the default too
}

// choose asks for one of the choices. Those with no input of their own are sent as the command and their label.
func choose(title, command, current string, choices []Choice) Reply {
	for i, choice := range choices {
		choices[i].Current = choice.Label == current
		if choice.Input == "" {
			choices[i].Input = command + " " + choice.Label
		}
	}
	return Reply{Ask: &Ask{Title: title, Choices: choices}}
}

// confirm asks whether to send input, with Cancel as the first choice.
func confirm(title, details, label, input string) Reply {
	return Reply{Ask: &Ask{Title: title, Text: details, Choices: []Choice{{Label: "Cancel"}, {Label: label, Input: input}}}}
}
