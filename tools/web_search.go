package tools

func (t *Tools) webSearch() Tool {
	return Tool{Name: "web_search"}
}
