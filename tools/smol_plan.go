package tools

func (t *Tools) plan() Tool {
	return Tool{Name: "smol_plan"}
}
