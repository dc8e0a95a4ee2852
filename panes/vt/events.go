package vt

// EventKind says what a program asked of the terminal around it.
type EventKind int

// The kinds of Event.
const (
	Title     EventKind = iota + 1 // Text is the new title
	Bell                           // no Code or Text
	Clipboard                      // OSC 52: Text is "targets;base64"
	Notify                         // OSC 9, 99 or 777
	Progress                       // OSC 9: Text is "4;state;percent"
	Dir                            // OSC 7: Text is a file URL
	OSC                            // any other OSC
)

// Event is something for the caller to act on or pass on. Text is what follows
// "Code;" in the OSC, so ESC ] Code ; Text BEL forwards it. It is valid UTF-8
// with no control characters.
type Event struct {
	Kind EventKind
	Code int
	Text string
}

const (
	maxEvents     = 1024
	maxEventBytes = maxClipboardString + 1<<20
)

// eventQueue keeps the newest events.
type eventQueue struct {
	list  []Event
	bytes int
}

func (q *eventQueue) add(e Event) {
	if e.Kind == Bell && len(q.list) > 0 && q.list[len(q.list)-1] == e {
		return
	}
	q.list, q.bytes = append(q.list, e), q.bytes+len(e.Text)
	for len(q.list) > maxEvents || q.bytes > maxEventBytes {
		q.bytes -= len(q.list[0].Text)
		q.list[0], q.list = Event{}, q.list[1:]
	}
}

// TakeEvents returns the events since the last call, oldest first, or nil.
// Bells in a row count once, and if too many events wait the oldest are dropped.
func (t *Terminal) TakeEvents() []Event {
	events := t.events.list
	t.events = eventQueue{}
	return events
}
