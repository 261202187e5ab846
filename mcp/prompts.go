package mcp

// addWorkflow offers the workflow's commands as prompts, and its roles and briefing as resources.
func (s *Server) addWorkflow() {}
