package query

// ErrorIn returns the error message in what a person typed, without their own words around it, or "".
func ErrorIn(typed string) string { return intentOf(typed).errorText }
