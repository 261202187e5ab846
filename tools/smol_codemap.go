package tools

func (t *Tools) codemap() Tool {
	return Tool{Name: "smol_codemap"}
}
