package pathname

// OfURI turns the path of a file: URI into the path that it names. They differ on Windows, where /C:/work names C:/work.
func OfURI(path string) string {
	if len(path) > 2 && path[0] == '/' && path[2] == ':' {
		return path[1:]
	}
	return path
}
