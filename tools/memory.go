package tools

func (t *Tools) memory() Tool {
	return Tool{Name: "memory"}
}
