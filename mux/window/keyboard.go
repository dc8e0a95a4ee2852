package window

import (
	"time"

	"github.com/parkmux/parkmux/mux/host"
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/panes/loop"
)

// The rest of a cut escape sequence gets sequenceTimeout to arrive if its start is a key too, and else unfinishedTimeout.
const (
	sequenceTimeout   = 50 * time.Millisecond
	unfinishedTimeout = 2 * time.Second
)

// keyboard splits the terminal's input, and routes each key and paste.
type keyboard struct {
	updates   *updates
	keys      ui.Keys
	peers     *host.Peers
	display   *display
	workspace *workspace
	prompt    *ui.Prompt
	dialogs   *dialogs
	sidebar   *sidebar
	readers   *readers
	pointer   *pointer
	writer    *paneWriter
	run       func(ui.Command)

	splitter keys.Splitter
	cutShort *loop.Timer
	// prefix is the bytes of the last press of the prefix.
	prefix   []byte
	resizing bool
	// pasteTo and pastePane take the whole of a paste, whatever happens to the focus meanwhile.
	pasteTo   receiver
	pastePane *pane
}

// receiver is what has the keyboard.
type receiver uint8

const (
	toNobody receiver = iota
	toPrefix
	toPrompt
	toDialog
	toSidebar
	toResize
	toReader
	toStoppedPane
	toLivePane
)

func newKeyboard(
	u *updates, bindings ui.Keys, peers *host.Peers, d *display, w *workspace, prompt *ui.Prompt, ds *dialogs, s *sidebar, r *readers, run func(ui.Command),
) *keyboard {
	k := &keyboard{
		updates: u, keys: bindings, peers: peers, display: d, workspace: w, prompt: prompt, dialogs: ds, sidebar: s, readers: r, run: run,
		writer: &paneWriter{},
	}
	k.pointer = &pointer{updates: u, display: d, workspace: w, prompt: prompt, dialogs: ds, sidebar: s, readers: r, writer: k.writer, run: run}
	k.pointer.repeat = u.timer(k.pointer.repeatDrag)
	k.cutShort = u.timer(func() {
		k.splitter.Flush(k.token)
		k.writer.flush()
	})
	return k
}

// read takes one read from the terminal.
func (k *keyboard) read(data []byte) {
	terminal := k.display.terminal
	k.splitter.Awaiting = terminal.Awaiting()
	k.splitter.Feed(data, k.token)
	k.writer.flush()
	switch {
	case !k.splitter.Pending():
		k.cutShort.Stop()
	case k.splitter.Unfinished():
		k.cutShort.Set(unfinishedTimeout)
	case terminal.Awaiting():
		k.cutShort.Set(answerTimeout)
	default:
		k.cutShort.Set(sequenceTimeout)
	}
}

func (k *keyboard) token(t keys.Token) {
	switch {
	case t.Kind == keys.KindReply:
		k.display.reply(t.Raw)
	case len(k.workspace.tabs) == 0:
	case t.Kind == keys.KindKey:
		k.key(t)
	case t.Kind == keys.KindFocus:
		k.setFocused(t.Focused)
	case t.Kind == keys.KindMouse:
		if t.Mouse.Action == keys.Press {
			k.peers.MarkUsed()
			k.display.echoDue = true
			k.updates.apply(func() { k.keys.Armed = k.keys.Armed && !k.pointer.clicksWidgets(t.Mouse) })
		}
		k.pointer.report(t.Mouse)
	default:
		k.paste(t)
	}
}

func (k *keyboard) setFocused(focused bool) {
	k.updates.apply(func() {
		k.display.focused = focused
		k.writer.flush()
		k.workspace.focused().reportFocus(focused)
		if focused {
			k.peers.MarkUsed()
		}
		k.workspace.markInView()
	})
}

func (k *keyboard) key(t keys.Token) {
	k.display.echoDue = true
	if !k.display.focused { // a terminal that takes keys has the focus, whatever it has reported
		k.setFocused(true)
	}
	k.peers.MarkUsed()
	p := k.workspace.focused()
	if to := k.receiverOf(t.Key, p); to == toLivePane {
		k.typeAt(p, t)
	} else {
		k.updates.apply(func() { k.deliver(to, t, p) })
	}
}

func (k *keyboard) receiverOf(key keys.Key, focused *pane) receiver {
	switch {
	case k.keys.Armed || key.Is(k.keys.Prefix):
		return toPrefix
	case k.prompt.Asking():
		return toPrompt
	case k.dialogs.current != nil:
		return toDialog
	case k.sidebar.active():
		return toSidebar
	case k.resizing:
		return toResize
	case focused.reader != nil:
		return toReader
	case focused.phase() != session.Live:
		return toStoppedPane
	}
	return toLivePane
}

func (k *keyboard) deliver(to receiver, t keys.Token, p *pane) {
	switch to {
	case toPrefix:
		k.prefixKey(t)
	case toPrompt:
		k.run(k.prompt.Input(t))
	case toDialog:
		if dialog := k.dialogs.current; dialog.Yields && t.Key.Text() != "" {
			k.dialogs.close()
			k.key(t)
		} else {
			k.run(dialog.Input(t))
		}
	case toSidebar:
		if !k.runBound(keys.Sidebar, t.Key) && ui.IsCancel(t.Key) {
			k.sidebar.leave()
		}
	case toResize:
		k.runBound(keys.Resize, t.Key)
	case toReader:
		if !k.readers.key(p, t.Key) {
			k.key(t) // the reader has closed
		}
	case toStoppedPane:
		k.stoppedKey(p, t)
	}
}

func (k *keyboard) runBound(scope keys.Scope, key keys.Key) bool {
	action, bound := k.keys.Table.Lookup(scope, key)
	if bound {
		k.run(ui.Do{Action: action})
	}
	return bound
}

func (k *keyboard) prefixKey(t keys.Token) {
	switch {
	case !k.keys.Armed:
		k.keys.Armed, k.prefix = true, append(k.prefix[:0], t.Raw...)
	case !t.Key.Released && !t.Key.IsModifier():
		k.keys.Armed = false
		k.runBound(keys.AfterPrefix, t.Key)
	}
}

func (k *keyboard) sendPrefix(p *pane) {
	k.typeAt(p, keys.Token{Kind: keys.KindKey, Raw: k.prefix, Key: k.keys.Prefix})
}

// stoppedKey closes a stopped pane at the keys that would end its program.
func (k *keyboard) stoppedKey(p *pane, t keys.Token) {
	ctrl := func(code rune) bool { return t.Key.Is(keys.Key{Code: code, Mods: keys.Ctrl}) }
	if p.phase() == session.Stopped && (ctrl('c') || ctrl('d')) {
		k.run(closeStopped{p})
	} else {
		k.typeAt(p, t)
	}
}

func (k *keyboard) paste(t keys.Token) {
	if t.Kind == keys.KindPasteStart {
		k.updates.apply(k.beginPaste)
	}
	switch dialog := k.dialogs.current; {
	case k.pasteTo == toLivePane:
		k.typeAt(k.pastePane, t)
	case k.pasteTo == toPrompt:
		k.updates.apply(func() { k.run(k.prompt.Input(t)) })
	case k.pasteTo == toDialog && dialog != nil:
		k.updates.apply(func() { k.run(dialog.Input(t)) })
	}
}

func (k *keyboard) beginPaste() {
	k.keys.Armed = false
	switch dialog := k.dialogs.current; {
	case k.prompt.Asking():
		k.pasteTo = toPrompt
	case dialog != nil && !dialog.Yields:
		k.pasteTo = toDialog
	case k.sidebar.active():
		k.pasteTo = toNobody
	default:
		k.pasteTo, k.pastePane = toLivePane, k.workspace.focused()
		k.pastePane.reader = nil
		k.dialogs.close()
	}
}

func (k *keyboard) typeAt(p *pane, t keys.Token) {
	if (p.lastTime != "" || p.notSent) && p.phase() == session.Live && p.session.Ready() {
		k.updates.apply(func() { p.lastTime, p.notSent = "", false })
	}
	k.writer.to(p).Input(t)
}

// paneWriter sends all that one read of the terminal has for a pane in one write.
type paneWriter struct{ unflushed *session.Session }

// to returns a pane's session, which will be flushed.
func (w *paneWriter) to(p *pane) *session.Session {
	if w.unflushed != p.session {
		w.flush()
		w.unflushed = p.session
	}
	return p.session
}

func (w *paneWriter) flush() {
	if s := w.unflushed; s != nil {
		w.unflushed = nil
		s.Flush()
	}
}
