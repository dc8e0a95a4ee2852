package mux

import (
	"time"

	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/tty"
	"github.com/parkmux/parkmux/panes/loop"
)

// sequenceTimeout is how long the rest of a cut escape sequence may take to arrive.
const sequenceTimeout = 50 * time.Millisecond

// keyboard says where keys go: to the first of these that is set, else to the
// sidebar if that is active, else to the focused pane.
type keyboard struct {
	armed    bool // the prefix has been pressed
	prefix   []byte
	line     *lineInput
	dialog   *dialog
	resizing bool

	splitter   keys.Splitter
	stale      *loop.Timer
	unanswered *loop.Timer
	// typedAt has input of the present read that is still to be flushed.
	typedAt *pane
	// pasteTo takes the whole of a paste, whatever happens to the focus meanwhile.
	pasteTo func(keys.Token)
}

// input takes one read from the terminal.
func (a *App) input(data []byte) {
	k, terminal := &a.keyboard, a.display.terminal
	k.splitter.Awaiting = terminal.Awaiting()
	k.splitter.Feed(data, a.token)
	a.flushPane()
	switch {
	case !k.splitter.Pending():
		k.stale.Stop()
	case terminal.Awaiting():
		k.stale.Set(answerTimeout)
	default:
		k.stale.Set(sequenceTimeout)
	}
}

func (a *App) flushInput() {
	a.keyboard.splitter.Flush(a.token)
	a.flushPane()
}

func (a *App) flushPane() {
	if p := a.keyboard.typedAt; p != nil {
		a.keyboard.typedAt = nil
		p.Flush()
	}
}

// writeTo makes p the pane that gets flushed.
func (a *App) writeTo(p *pane) {
	if a.keyboard.typedAt != p {
		a.flushPane()
		a.keyboard.typedAt = p
	}
}

func (a *App) token(t keys.Token) {
	k, d := &a.keyboard, a.display
	if d == nil || len(a.work.tabs) == 0 && t.Kind != keys.KindReply {
		return
	}
	switch t.Kind {
	case keys.KindReply:
		if d.terminal.Reply(t.Raw) && d.terminal.Answered() {
			a.learnTerminal()
		}
		a.send((*tty.Terminal).Requery)
	case keys.KindFocus:
		a.focusChanged(t.Focused)
	case keys.KindMouse:
		a.mouse(t.Mouse)
	case keys.KindPasteStart:
		a.disarm()
		k.pasteTo = a.pasteTarget()
		fallthrough
	case keys.KindPasteData, keys.KindPasteEnd:
		if k.pasteTo != nil {
			k.pasteTo(t)
		}
	default:
		a.key(t)
	}
}

func (a *App) focusChanged(focused bool) {
	a.display.focused = focused
	a.flushPane()
	a.work.focused().reportFocus(focused)
	if focused {
		a.windowUsed()
		a.markSeen()
	}
	a.rowsChanged()
}

func (a *App) pasteTarget() func(keys.Token) {
	switch k := &a.keyboard; {
	case k.line != nil:
		return a.lineToken
	case k.dialog != nil && !k.dialog.yields:
		return a.dialogToken
	case a.side.Active:
		return nil
	}
	p := a.work.focused()
	a.closeDialog()
	a.closeReader(p)
	return func(t keys.Token) { a.toPane(p, t) }
}

func (a *App) key(t keys.Token) {
	k, p := &a.keyboard, a.work.focused()
	a.display.echo = true
	if !a.display.focused { // a terminal that takes keys has the focus, whatever it has reported
		a.focusChanged(true)
	}
	a.windowUsed()
	switch {
	case k.armed && (t.Key.Released || t.Key.IsModifier()):
	case k.armed:
		a.disarm()
		if action, bound := a.config.Keys.Lookup(keys.AfterPrefix, t.Key); bound {
			a.do(action)
		}
	case t.Key.Is(a.config.Prefix):
		k.armed, k.prefix = true, append(k.prefix[:0], t.Raw...)
		a.redraw()
	case k.line != nil:
		a.lineToken(t)
	case k.dialog != nil && k.dialog.yields && t.Key.Text() != "":
		a.closeDialog()
		a.key(t)
	case k.dialog != nil:
		a.dialogToken(t)
	case a.side.Active:
		a.sidebarKey(t.Key)
	case k.resizing:
		a.resizeKey(t.Key)
	case p.reader != nil && a.readerKey(p, t.Key):
	case p.Phase() != session.Live && a.stoppedKey(p, t.Key):
	default:
		a.toPane(p, t)
	}
}

func (a *App) disarm() {
	if a.keyboard.armed {
		a.keyboard.armed = false
		a.redraw()
	}
}

func (a *App) toPane(p *pane, t keys.Token) {
	if p.lastTime != "" && p.Phase() == session.Live {
		p.lastTime = ""
		a.redraw()
	}
	a.writeTo(p)
	p.Input(t)
}

func isCancel(key keys.Key) bool {
	return key.Is(keys.Key{Code: keys.Esc}) || key.Is(keys.Key{Code: 'c', Mods: keys.Ctrl})
}

// stoppedKey takes the keys that a pane with no prompt gives a meaning to.
func (a *App) stoppedKey(p *pane, key keys.Key) (used bool) {
	_, atDialog := p.Waking()
	switch {
	case p.Phase() == session.Waking && !atDialog && isCancel(key):
		p.CancelWake()
	case p.Phase() == session.Stopped && (key.Is(keys.Key{Code: 'c', Mods: keys.Ctrl}) || key.Is(keys.Key{Code: 'd', Mods: keys.Ctrl})):
		a.closeStopped(p)
	default:
		return false
	}
	return true
}
