package store

import (
	"bytes"
	"encoding/binary"
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// The journal is a count of all the changes ever announced, then a ring of the
// latest. It is written in place, so that a watcher needs to follow one file
// only, however many sessions there are.
const (
	journalName  = "journal"
	journalSlots = 256
	countSize    = 8
	slotSize     = 36 // a session id, or one of the topics below

	topicAll     = "all"
	topicWindows = "windows"
	topicCards   = "cards"
	topicPrefs   = "prefs"
)

// Change says what to read again.
type Change struct {
	// Sessions were saved, removed, acquired or released: Get each.
	Sessions []ID
	// All means that anything may have changed: List again. It comes with
	// the other flags set, and with no Sessions.
	All     bool
	Windows bool // a window published or closed
	Cards   bool
	Prefs   bool
}

func (c *Change) isEmpty() bool {
	return len(c.Sessions) == 0 && !c.All && !c.Windows && !c.Cards && !c.Prefs
}

func (c *Change) topics() []string {
	var topics []string
	for topic, set := range map[string]bool{topicAll: c.All, topicWindows: c.Windows, topicCards: c.Cards, topicPrefs: c.Prefs} {
		if set {
			topics = append(topics, topic)
		}
	}
	for _, id := range c.Sessions {
		topics = append(topics, string(id))
	}
	return topics
}

func (c *Change) add(topic string) {
	switch id := ID(topic); {
	case topic == topicWindows:
		c.Windows = true
	case topic == topicCards:
		c.Cards = true
	case topic == topicPrefs:
		c.Prefs = true
	case id.validate() != nil || len(c.Sessions) >= journalSlots:
		*c = Change{All: true, Windows: true, Cards: true, Prefs: true}
	case !c.All && !slices.Contains(c.Sessions, id):
		c.Sessions = append(c.Sessions, id)
	}
}

// journal is the open and locked file.
type journal struct {
	fd    int
	count uint64
}

func (s *Store) openJournal() (journal, error) {
	path := s.path(journalName)
	fd, err := openRaw(path, unix.O_RDWR|unix.O_CREAT)
	if isMissing(err) && os.MkdirAll(s.dir, dirMode) == nil {
		fd, err = openRaw(path, unix.O_RDWR|unix.O_CREAT)
	}
	if err != nil {
		return journal{}, err
	}
	var count [countSize]byte
	if err = flock(fd, unix.LOCK_EX); err == nil {
		_, err = unix.Pread(fd, count[:], 0)
	}
	if err != nil {
		release(fd)
		return journal{}, err
	}
	return journal{fd, binary.LittleEndian.Uint64(count[:])}, nil
}

func slotOffset(n uint64) int64 { return countSize + int64(n%journalSlots)*slotSize }

// announce tells every watcher of a change that has been made. The change
// stands whether or not that works, so there is no error to act on.
func (s *Store) announce(change Change) {
	j, err := s.openJournal()
	if err != nil {
		return
	}
	defer release(j.fd)
	for _, topic := range change.topics() {
		var slot [slotSize]byte
		copy(slot[:], topic)
		_, _ = unix.Pwrite(j.fd, slot[:], slotOffset(j.count))
		j.count++
	}
	_, _ = unix.Pwrite(j.fd, binary.LittleEndian.AppendUint64(nil, j.count), 0)
}

// readJournal adds what was announced after the count seen to change, and
// returns the new count.
func (s *Store) readJournal(seen uint64, change *Change) uint64 {
	j, err := s.openJournal()
	if err != nil {
		change.add(topicAll)
		return seen
	}
	defer release(j.fd)
	// A writer that was killed may have overwritten the oldest slot without
	// counting it. A count that went backwards wraps round to a large number.
	if j.count-seen >= journalSlots {
		change.add(topicAll)
		return j.count
	}
	for n := seen; n != j.count; n++ {
		var slot [slotSize]byte
		_, _ = unix.Pread(j.fd, slot[:], slotOffset(n)) // An empty slot reads as "all".
		change.add(string(bytes.TrimRight(slot[:], "\x00")))
	}
	return j.count
}
