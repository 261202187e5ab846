package ingest

import "time"

type retention struct {
	MaxAge   time.Duration
	MaxCount int
}

func (from hostStore) Retention() retention {
	if from.Host.Expires {
		return retention{MaxAge: 30 * 24 * time.Hour}
	}
	return retention{}
}
