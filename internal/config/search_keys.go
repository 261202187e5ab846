package config

// SearchKeys are the settings of web_search, each with the way that it is looked up.
var SearchKeys = []struct {
	Name      string
	Lookup    func(Env, string) (Key, error)
	IsService bool // it alone is enough to search with
}{
	{"BRAVE_API_KEY", Env.Key, true},
	{"SEARXNG_URL", Env.UserKey, true},
	{"SMOL_BRAVE_URL", Env.UserKey, false},
}
