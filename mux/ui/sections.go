package ui

// entryLines is the height of an Entry.
const entryLines = 2

// SidebarModel is what the sidebar lists.
type SidebarModel struct {
	Sections []Section
	Footer   []Line
}

// Section is a heading and its entries, which may be nil.
type Section struct {
	// Spaced puts a blank line before the heading.
	Spaced  bool
	Heading Line
	Entries Entries
}

// Entries is a list of any length. Entry is asked only for those that show.
type Entries interface {
	Len() int
	// Key names an entry for as long as it exists, in whichever section.
	Key(i int) string
	Entry(i int) Entry
}

// Entry is two lines of the sidebar: Title and Figure, then Detail and Idle.
type Entry struct {
	Glyph         Span
	Title, Figure string
	Detail        Span
	Idle          string
	Pinned        bool
	// Instant means that going to it costs nothing, so that one click does.
	Instant bool
	// Resumable gives it buttons while it is selected, with Age in place of Detail.
	Resumable bool
	Age       string
}

func (s Section) headLines() int {
	if s.Spaced {
		return 2
	}
	return 1
}

func (s Section) count() int {
	if s.Entries == nil {
		return 0
	}
	return s.Entries.Len()
}

func (s Section) height() int { return s.headLines() + s.count()*entryLines }

// spot is what one line of the sidebar belongs to: a heading, an entry or nothing.
type spot struct {
	heading Line
	entries Entries // nil unless it is an entry's
	index   int
	second  bool // the entry's second line
}

func (m SidebarModel) height() (lines int) {
	for _, s := range m.Sections {
		lines += s.height()
	}
	return lines
}

func (m SidebarModel) at(line int) spot {
	for _, s := range m.Sections {
		switch inEntries := line - s.headLines(); {
		case line >= s.height():
			line -= s.height()
		case inEntries >= 0:
			return spot{entries: s.Entries, index: inEntries / entryLines, second: inEntries%entryLines == 1}
		case inEntries == -1:
			return spot{heading: s.Heading}
		default:
			return spot{}
		}
	}
	return spot{}
}

func (m SidebarModel) startsEntry(line int) bool {
	at := m.at(line)
	return at.entries != nil && !at.second
}

// find returns the first line of the entry with a key, or -1.
func (m SidebarModel) find(key string) int {
	top := 0
	for _, s := range m.Sections {
		for i := range s.count() {
			if s.Entries.Key(i) == key {
				return top + s.headLines() + i*entryLines
			}
		}
		top += s.height()
	}
	return -1
}

// nearest returns the first entry from a line on, else the last of all, else -1.
func (m SidebarModel) nearest(line int) int {
	height := m.height()
	for at := line; at < height; at++ {
		if m.startsEntry(at) {
			return at
		}
	}
	for at := min(line, height) - 1; at >= 0; at-- {
		if m.startsEntry(at) {
			return at
		}
	}
	return -1
}
