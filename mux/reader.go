package mux

import (
	"image"
	"strings"
	"unicode/utf8"

	"github.com/parkmux/parkmux/hooks/transcript"
	"github.com/parkmux/parkmux/mux/copymode"
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/mux/tty"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/panes/vt"
)

const (
	// A parked pane scrolls through this much of its conversation.
	conversationChars = 2_000_000
	conversationRows  = 100_000
)

// reader is a pane that is being scrolled, searched or selected in.
type reader struct {
	*copymode.Mode
	term *vt.Terminal
	// byKeys gives it the keyboard. After the wheel alone, typing goes to the
	// pane as it would in a terminal.
	byKeys bool
	// conversation is set once term is, or is about to be, the session's transcript.
	conversation bool
	loading      bool
	// replay has the steps taken while it was loading, to be taken again in it.
	replay []func()
}

// again repeats a step in the transcript, if that is still to come.
func (r *reader) again(step func()) {
	if r.loading {
		r.replay = append(r.replay, step)
	}
}

func (a *App) openReader(p *pane) *reader {
	if p.reader == nil {
		term, past := p.Screen()
		if past { // a copy that fits, since a selection is in the pane's coordinates
			term = terminalWith(p.area.Size(), term.Dump(), 0)
		}
		p.reader = &reader{Mode: copymode.New(term), term: term}
	}
	a.display.panes, a.display.widgets = true, true
	return p.reader
}

func terminalWith(size image.Point, output []byte, scrollback int) *vt.Terminal {
	term := vt.New(size.X, size.Y, vt.Options{Scrollback: scrollback})
	_, _ = term.Write([]byte(strings.TrimSuffix(string(output), "\r\n")))
	return term
}

func (a *App) closeReader(p *pane) {
	if p.reader != nil && a.display != nil {
		a.display.layout = true
	}
	p.reader = nil
}

// fitReader follows a resize, where the reader has a terminal of its own.
func (p *pane) fitReader() {
	if p.reader != nil {
		p.reader.term.Resize(p.area.Dx(), p.area.Dy())
	}
}

func (a *App) scroll(p *pane, rows int) {
	if rows > 0 && p.reader == nil {
		return
	}
	r := a.openReader(p)
	if p.Phase() == session.Stopped {
		a.loadConversation(p)
	}
	r.Wheel(rows)
	r.again(func() { r.Wheel(rows) })
	if r.AtBottom() && !r.byKeys && r.Selected() == "" && (rows > 0 || !r.conversation) {
		a.closeReader(p)
	}
}

func (a *App) enterCopyMode(p *pane) {
	a.openReader(p).byKeys = true
	if p.Phase() == session.Stopped {
		a.loadConversation(p)
	}
}

// loadConversation gives a session's reader its transcript, since
// Claude Code's default renderer leaves no scrollback.
func (a *App) loadConversation(p *pane) {
	r, record := p.reader, p.Record
	if p.Shell || r.conversation || p.Phase() != session.Stopped && !r.term.Modes().AltScreen {
		return
	}
	r.conversation, r.loading = true, true
	size := p.area.Size()
	loop.Async(a.loop, func() *vt.Terminal {
		messages, _ := transcript.Conversation(a.store.TranscriptPath(record), conversationChars) // else the last screen stays
		if len(messages) == 0 {
			return nil
		}
		return terminalWith(size, conversationText(messages), conversationRows)
	}, func(term *vt.Terminal) {
		r.loading = false
		if term == nil || p.reader != r || a.display == nil {
			return
		}
		r.Mode, r.term = copymode.New(term), term
		p.fitReader()
		for _, step := range r.replay {
			step()
		}
		r.replay, a.display.layout = nil, true
	})
}

func conversationText(messages []transcript.Message) []byte {
	var out []byte
	for _, m := range messages {
		lead := "● "
		switch m.Role {
		case transcript.User, transcript.Command:
			lead = "\x1b[1m❯ "
		case transcript.Tool:
			lead = "\x1b[2m  ⎿ "
		}
		for line := range strings.Lines(m.Text) {
			out = append(append(append(out, lead...), vt.Sanitize(strings.TrimRight(strings.ReplaceAll(line, "\t", "    "), "\r\n"))...), "\r\n"...)
			lead = "  "
		}
		out = append(out, "\x1b[m\r\n"...)
	}
	return out
}

// readerKey reports whether the reader used the key.
func (a *App) readerKey(p *pane, key keys.Key) bool {
	r := p.reader
	if key.Released || key.IsModifier() {
		return true
	}
	if !r.byKeys {
		a.closeReader(p)
		return key.Is(keys.Key{Code: keys.Esc}) // it would interrupt a turn
	}
	if action, bound := a.config.Keys.Lookup(keys.Copy, key); bound {
		a.readerDo(p, action)
	}
	return true
}

func (a *App) readerDo(p *pane, action keys.Action) {
	r := a.openReader(p)
	switch action {
	case keys.CopyTop, keys.CopyPageUp, keys.CopyHalfPageUp, keys.CopyScrollUp, keys.CopySearchForward, keys.CopySearchBackward:
		if r.Selected() == "" { // until now, a live session's screen was enough
			a.loadConversation(p)
		}
	}
	result := r.Do(action)
	r.again(func() { r.Do(action) })
	if result.Copied != "" {
		a.copy(result.Copied)
	}
	switch {
	case result.Leave:
		a.closeReader(p)
	case result.NotFound:
		a.toast(text.NoMatch.String())
	case result.Prompt:
		a.ask(text.SearchLabel.String(), "", func(sought string) {
			search := func() {
				if !r.Search(sought, result.Backward) && !r.loading {
					a.toast(text.NoMatch.String())
				}
			}
			search()
			r.again(search)
			a.display.panes = true
		})
	}
}

func (a *App) copy(selected string) {
	a.send(func(terminal *tty.Terminal, buf []byte) []byte { return terminal.Copy(buf, selected) })
	a.toast(text.Copied.With(utf8.RuneCountInString(selected)))
}
