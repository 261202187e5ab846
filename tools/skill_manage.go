package tools

func (t *Tools) skillManage() Tool {
	return Tool{Name: "skill_manage"}
}
