package tools

func (t *Tools) wiki() Tool {
	return Tool{Name: "smol_wiki"}
}
