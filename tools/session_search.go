package tools

func (t *Tools) sessionSearch() Tool {
	return Tool{Name: "session_search"}
}
