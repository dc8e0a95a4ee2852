package mux

import (
	"slices"
	"time"

	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/panes/vt"
)

const (
	toastFor = 5 * time.Second
	// answerDelay keeps a key that was meant for the notice before from answering the next.
	answerDelay = time.Second
	maxNotices  = 8
)

// notice is something to say in the status row. It never takes the keyboard.
type notice struct {
	text  string
	short string // optional, for a narrow terminal
	style vt.Style
	// A notice with choices is a question, and stays until it is answered.
	choices []choice
	click   func() // optional
	// about, if not nil, is the pane with which the notice goes.
	about *pane
	// visit, if not nil, is a pane that it asks the user to look at.
	visit *pane
	// untilStart makes it go when the user starts another pane, as if to try again.
	untilStart bool
	// A toast goes after this long, and then calls expired if that is set.
	lasts   time.Duration
	expired func()
}

type choice struct {
	action keys.Action
	label  string
	run    func()
}

// notices shows one notice at a time: the toast if there is one, else the newest question.
type notices struct {
	toast     *notice
	questions []*notice
	expiry    *loop.Timer
	shown     *notice
	shownAt   time.Time
	// hurried is set once a key has come too soon for the notice shown.
	hurried bool
	// listening redraws choices as their keys begin to work.
	listening *loop.Timer
}

func (a *App) initNotices() {
	a.notices.listening = a.loop.NewTimer(a.redraw)
	a.notices.expiry = a.loop.NewTimer(func() {
		toast := a.notices.toast
		a.dropNotice(toast)
		if toast != nil && toast.expired != nil {
			toast.expired()
		}
	})
}

func (n *notices) current() *notice {
	if n.toast == nil && len(n.questions) > 0 {
		return n.questions[len(n.questions)-1]
	}
	return n.toast
}

func (a *App) noticesChanged() {
	if n := &a.notices; n.current() != n.shown {
		n.shown, n.shownAt, n.hurried = n.current(), time.Now(), false
	}
	a.redraw()
}

// deaf reports whether choices that appeared at a time still ignore their keys,
// and if so has them drawn again when that ends.
func (a *App) deaf(since time.Time) bool {
	left := answerDelay - time.Since(since)
	if left > 0 {
		a.notices.listening.Set(left)
	}
	return left > 0
}

func (a *App) toast(message string) *notice {
	return a.showToast(&notice{text: message, lasts: toastFor})
}

func (a *App) showToast(toast *notice) *notice {
	a.notices.toast = toast
	a.notices.expiry.Set(toast.lasts)
	a.noticesChanged()
	return toast
}

// question asks, with a last choice that dismisses it and calls declined if that is not nil.
func (a *App) question(q *notice, dismiss text.Message, declined func()) {
	n := &a.notices
	q.choices = append(q.choices, choice{keys.Dismiss, dismiss.String(), declined})
	n.questions = slices.DeleteFunc(n.questions, func(old *notice) bool { return old.text == q.text || old.about == q.about && q.about != nil })
	n.toast, n.questions = nil, append(n.questions[max(len(n.questions)-maxNotices+1, 0):], q)
	a.noticesChanged()
}

// fail shows an error until it is dismissed, or no longer holds for its pane.
func (a *App) fail(about *pane, err error) *notice {
	n := &notice{text: text.Describe(err), style: a.theme().Red, about: about}
	a.question(n, text.Dismiss, nil)
	return n
}

func (a *App) dropNotice(gone *notice) {
	a.dropNotices(func(n *notice) bool { return n == gone })
}

// withdraw takes back all that was said about a pane.
func (a *App) withdraw(p *pane) { a.dropNotices(func(n *notice) bool { return n.about == p }) }

func (a *App) dropNotices(gone func(*notice) bool) {
	n := &a.notices
	if n.toast != nil && gone(n.toast) {
		n.toast = nil
	}
	n.questions = slices.DeleteFunc(n.questions, gone)
	a.noticesChanged()
}

// answer takes one of the keys that answer the notice or band on screen.
func (a *App) answer(action keys.Action) {
	n := a.notices.current()
	if n == nil || action == keys.ResumeOffered || action == keys.RestoreOffered {
		a.answerOffer(action)
		return
	}
	at := slices.IndexFunc(n.choices, func(c choice) bool { return c.action == action })
	switch {
	case at >= 0 && action != keys.Dismiss && a.deaf(a.notices.shownAt):
		a.notices.hurried = true
	case at >= 0:
		a.choose(n, n.choices[at])
	case action == keys.Choose:
		a.showInFull(n)
	case len(n.choices) > 0:
	case len(a.notices.questions) > 0: // the key was meant for what the toast covers
		a.dropNotice(n)
	default:
		a.dropNotice(n)
		a.answerOffer(action)
	}
}

func (a *App) choose(n *notice, c choice) {
	if n != a.notices.current() { // a second click came before the row was drawn again
		return
	}
	a.dropNotice(n)
	if c.run != nil {
		c.run()
	}
}

// showInFull shows a notice that is too long for the status row.
func (a *App) showInFull(n *notice) {
	a.openDialog(ui.NewDialog("parkmux", 70, func(width int) ui.List { return ui.ListOf(wrapped(n.text, width)) }))
}

func wrapped(message string, width int) []ui.Line {
	var lines []ui.Line
	for _, row := range ui.Wrap(message, width) {
		lines = append(lines, ui.Plain(row, vt.Style{}))
	}
	return lines
}

// noticeLine lays a notice out. The choices always fit; the text may not.
func (a *App) noticeLine(n *notice, width int) ui.Line {
	var buttons []ui.Button
	for _, c := range n.choices {
		buttons = append(buttons, ui.Button{
			Key: a.keyName(c.action), Label: c.label, Click: func() { a.choose(n, c) },
			Deaf: c.action != keys.Dismiss && a.deaf(a.notices.shownAt),
		})
	}
	left := []ui.Span{{Text: " "}}
	if a.notices.hurried {
		left = append(left, ui.Span{Text: text.TooSoon.String() + " ", Style: a.theme().Yellow})
	}
	message, style, click := n.text, n.style, n.click
	if len(n.choices) > 0 {
		style.Attrs |= vt.Bold
	}
	room := func() int { return width - ui.Width(a.prefixed(buttons)) - 2 }
	if vt.Width(message) > room() && n.short != "" {
		message = n.short
	} else if vt.Width(message) > room() {
		click = func() { a.showInFull(n) }
		if len(buttons) > 0 && !slices.ContainsFunc(n.choices, func(c choice) bool { return c.action == keys.Choose }) {
			buttons = slices.Insert(buttons, len(buttons)-1, ui.Button{Key: a.keyName(keys.Choose), Label: text.More.String(), Click: click})
		}
	}
	return ui.Line{Left: append(left, ui.Span{Text: message, Style: style, Click: click}), Right: a.prefixed(buttons)}
}

// report shows the error of something that has no pane.
func (a *App) report(err error) {
	if err != nil {
		a.fail(nil, err)
	}
}
