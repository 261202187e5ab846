package sessions

var Tuning = map[string]float64{}

func tune(name string, value float64) float64 {
	if v, ok := Tuning[name]; ok {
		return v
	}
	return value
}
