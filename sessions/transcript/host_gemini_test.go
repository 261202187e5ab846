package transcript

import "testing"

func TestOnlyTypedWordsAreGeminiPrompts(t *testing.T) {
	user := func(id, text string) string {
		return line(object{"id": id, "type": "user", "content": []object{{"text": text}}})
	}
	h := newHome(t)
	h.write(".gemini/tmp/p/chats/session-1.jsonl", line(object{"sessionId": "s"}),
		user("1", "explain @a.go\n--- Content from referenced files ---\npackage a\n--- End of content ---"),
		line(object{"id": "5", "type": "gemini", "content": []object{{"text": "Binary content received.", "thought": true}}}),
		user("2", "System: Please continue."), user("3", "Here is the user's editor context as a JSON object."),
		line(object{"id": "4", "type": "user", "content": "You are a reviewer. Review a.go",
			"displayContent": []object{{"text": "/review a.go"}}}))
	h.only().tells(t, "user: explain @a.go", "user: /review a.go")
}
