package agent

import "context"

// This file is for fronts that stay open while other programs work beside them.

// RefreshPlan reads State.Plan again. A session does so by itself only when it has worked.
func (s *Session) RefreshPlan(ctx context.Context) {
	s.current.conversation.Load().publishPlan(ctx)
}

// FindModel looks again for the model of a session that has none, since a key may have been saved elsewhere.
func (s *Session) FindModel(ctx context.Context) {
	models := s.parts.models
	if m, _ := models.Current(); m != nil {
		return
	}
	if saved := s.current.Log().State(); saved.Model != "" {
		models.Resume(ctx, saved)
	} else if err := models.Start(ctx, saved); err != nil {
		s.parts.feed.Warnf("%v", err)
	}
}
