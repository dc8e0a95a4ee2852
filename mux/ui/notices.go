package ui

import (
	"slices"
	"time"

	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/panes/vt"
)

const (
	// ToastFor is how long a toast lasts unless it says otherwise.
	ToastFor     = 5 * time.Second
	maxQuestions = 8
)

// Tag names something that notices belong to, so that they can go with it.
type Tag string

// Notice is something to say in the status row. It never takes the keyboard.
type Notice struct {
	Text  string
	Short string // optional, for a narrow terminal
	Style Style
	Click Command // optional
	// Choices make it a question, which stays until it is answered.
	Choices []Choice
	// Withdrawing either tag takes it back. A question also replaces any other About the same.
	About, Until Tag
	// Lasts is how long a toast shows Text, and then each of NextPages.
	Lasts     time.Duration
	NextPages []string
}

// ShowInFull asks for a dialog with the text of a notice.
type ShowInFull struct{ Text string }

// NoticeClick is a click on a choice, for Notices.Click.
type NoticeClick struct {
	notice *Notice
	choice int
}

// Notices shows one notice at a time: the toast if there is one, else the newest question.
type Notices struct {
	now       func() time.Time
	toast     *Notice
	toastEnds time.Time
	questions []*Notice

	shown          *Notice
	shownAt        time.Time
	pressedTooSoon bool
}

// NewNotices returns an empty set of notices.
func NewNotices(now func() time.Time) *Notices { return &Notices{now: now} }

// Toast says something for a few seconds.
func (ns *Notices) Toast(message string) { ns.Show(&Notice{Text: message}) }

// Show shows a toast, in place of any other.
func (ns *Notices) Show(toast *Notice) {
	if toast.Lasts == 0 {
		toast.Lasts = ToastFor
	}
	ns.toast, ns.toastEnds = toast, ns.now().Add(toast.Lasts)
	ns.settle()
}

// HasToast reports whether a toast shows.
func (ns *Notices) HasToast() bool { return ns.toast != nil }

// Ask asks a question, with a last choice that dismisses it and gives declined.
func (ns *Notices) Ask(q *Notice, dismiss text.Message, declined Command) {
	q.Choices = append(q.Choices, Choice{keys.Dismiss, dismiss.String(), declined})
	ns.questions = slices.DeleteFunc(ns.questions, func(old *Notice) bool { return old.Text == q.Text || old.About == q.About && q.About != "" })
	ns.toast, ns.questions = nil, append(ns.questions[max(len(ns.questions)-maxQuestions+1, 0):], q)
	ns.settle()
}

// Fail shows an error, if there is one, until it is dismissed or withdrawn.
func (ns *Notices) Fail(err error, about, until Tag) {
	if err != nil {
		ns.Ask(&Notice{Text: text.Describe(err), Style: Red, About: about, Until: until}, text.Dismiss, nil)
	}
}

// Report is Fail for an error that belongs to nothing.
func (ns *Notices) Report(err error) { ns.Fail(err, "", "") }

// Withdraw takes back the notices with a tag.
func (ns *Notices) Withdraw(tag Tag) {
	ns.dropIf(func(n *Notice) bool { return n.About == tag || n.Until == tag })
}

// Drop takes back one notice.
func (ns *Notices) Drop(gone *Notice) { ns.dropIf(func(n *Notice) bool { return n == gone }) }

// DropToast takes back the toast.
func (ns *Notices) DropToast() { ns.Drop(ns.toast) }

func (ns *Notices) dropIf(gone func(*Notice) bool) {
	if ns.toast != nil && gone(ns.toast) {
		ns.toast = nil
	}
	ns.questions = slices.DeleteFunc(ns.questions, gone)
	ns.settle()
}

// settle notes when the notice on show has changed.
func (ns *Notices) settle() {
	current := ns.toast
	if current == nil && len(ns.questions) > 0 {
		current = ns.questions[len(ns.questions)-1]
	}
	if current != ns.shown {
		ns.shown, ns.shownAt, ns.pressedTooSoon = current, ns.now(), false
	}
}

// Expire ends a toast whose time is up, or turns its page.
func (ns *Notices) Expire() {
	switch toast := ns.toast; {
	case toast == nil || ns.now().Before(ns.toastEnds):
	case len(toast.NextPages) > 0:
		toast.Text, toast.NextPages = toast.NextPages[0], toast.NextPages[1:]
		ns.Show(toast)
	default:
		ns.Drop(toast)
	}
}

// NextChange returns when to Expire and draw again, or the zero time.
func (ns *Notices) NextChange() time.Time {
	switch {
	case ns.toast != nil:
		return ns.toastEnds
	case ns.shown != nil && ns.keysDisabled():
		return ns.shownAt.Add(answerDelay)
	}
	return time.Time{}
}

func (ns *Notices) keysDisabled() bool { return ns.now().Sub(ns.shownAt) < answerDelay }

// Answer takes the key of Accept, Choose or Dismiss. If no notice has a use for
// it, it is left for whatever else offers choices.
func (ns *Notices) Answer(action keys.Action) (command Command, used bool) {
	n := ns.shown
	if n == nil {
		return nil, false
	}
	at := slices.IndexFunc(n.Choices, func(c Choice) bool { return c.Action == action })
	switch {
	case at >= 0 && action != keys.Dismiss && ns.keysDisabled():
		ns.pressedTooSoon = true
	case at >= 0:
		return ns.Click(NoticeClick{n, at}), true
	case action == keys.Choose:
		return ShowInFull{n.Text}, true
	case len(n.Choices) == 0: // the key was meant for what the toast covers
		ns.Drop(n)
		return nil, len(ns.questions) > 0
	}
	return nil, true
}

// Click takes a click, which works from the first moment.
func (ns *Notices) Click(click NoticeClick) Command {
	if click.notice != ns.shown { // a second click came before the row was drawn again
		return nil
	}
	ns.Drop(click.notice)
	return click.notice.Choices[click.choice].Command
}

// line lays out the notice on show. The choices always fit; the text may not.
func (ns *Notices) line(k Keys, cols int) Line {
	n := ns.shown
	var buttons []button
	for i, c := range n.Choices {
		buttons = append(buttons, button{k.Name(c.Action), c.Label, NoticeClick{n, i}, c.Action != keys.Dismiss && ns.keysDisabled()})
	}
	left := []Span{{Text: " "}}
	if ns.pressedTooSoon {
		left = append(left, Span{Text: text.TooSoon.String() + " ", Style: Yellow})
	}
	message := Span{n.Text, n.Style, n.Click}
	if len(n.Choices) > 0 {
		message.Style |= Bold
	}
	switch room := cols - Width(k.prefixed(cols, buttons...)) - 2; {
	case vt.Width(n.Text) <= room:
	case n.Short != "":
		message.Text = n.Short
	default:
		message.Click = ShowInFull{n.Text}
		if len(buttons) > 0 && !slices.ContainsFunc(n.Choices, func(c Choice) bool { return c.Action == keys.Choose }) {
			buttons = slices.Insert(buttons, len(buttons)-1, button{key: k.Name(keys.Choose), label: text.More.String(), click: message.Click})
		}
	}
	return Line{Left: append(left, message), Right: k.prefixed(cols, buttons...)}
}
