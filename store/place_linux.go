package store

// diskSpelling has nothing to do where names are case-sensitive.
func diskSpelling(path string) string { return path }
