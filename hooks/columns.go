package hooks

// UsefulWidths returns the widths below which Claude Code loses something,
// widest first: its diff panel opens by itself from 144 columns, and can be
// opened from 110.
func UsefulWidths() []int { return []int{144, 110} }
