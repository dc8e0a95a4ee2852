package window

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
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/mux/window/present"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

const (
	// A parked pane scrolls through this much of its conversation.
	conversationChars = 2_000_000
	conversationRows  = 100_000
)

// reader is the state of a pane that is being scrolled, searched or selected in.
type reader struct {
	mode *copymode.Mode
	term *vt.Terminal
	// source is the session's screen when the reader opened. It closes once that is replaced.
	source *vt.Terminal
	// byKeys gives it the keyboard. After the wheel alone, typing goes to the
	// pane as it would in a terminal.
	byKeys bool
	// conversation is set once term is, or is about to be, the session's transcript.
	conversation bool
	loading      bool
	// replay has the steps taken while it was loading, to be taken again in it.
	replay []func()
}

func openReader(p *pane) *reader {
	if p.reader == nil {
		source, frozen := p.session.Screen()
		term := source
		if frozen { // a copy that fits, since a selection is in the pane's coordinates
			term = terminalWith(p.area.Size(), source.Dump(), 0)
		}
		p.reader = &reader{mode: copymode.New(term), term: term, source: source}
	}
	return p.reader
}

// again repeats a step in the transcript, if that is still to come.
func (r *reader) again(step func()) {
	if r.loading {
		r.replay = append(r.replay, step)
	}
}

func terminalWith(size image.Point, output []byte, scrollback int) *vt.Terminal {
	term := vt.New(size.X, size.Y, vt.Options{Scrollback: scrollback})
	_, _ = term.Write([]byte(strings.TrimSuffix(string(output), "\r\n")))
	return term
}

// readers acts on the readers of panes.
type readers struct {
	updates *updates
	store   *store.Store
	keys    keys.Table
	display *display
	notices *ui.Notices
	prompt  *ui.Prompt
}

func (rs *readers) scroll(p *pane, rows int) {
	if rows > 0 && p.reader == nil {
		return
	}
	r := openReader(p)
	if p.phase() == session.Stopped {
		rs.loadConversation(p)
	}
	r.mode.Wheel(rows)
	r.again(func() { r.mode.Wheel(rows) })
	if r.mode.AtBottom() && !r.byKeys && r.mode.Selected() == "" && (rows > 0 || !r.conversation) {
		p.reader = nil
	}
}

func (rs *readers) enterCopyMode(p *pane) {
	openReader(p).byKeys = true
	if p.phase() == session.Stopped {
		rs.loadConversation(p)
	}
}

// loadConversation gives a session's reader its transcript, since
// Claude Code's default renderer leaves no scrollback.
func (rs *readers) loadConversation(p *pane) {
	r, record, size := p.reader, p.session.Record(), p.area.Size()
	if p.session.Shell() || r.conversation || p.phase() != session.Stopped && !r.term.Modes().AltScreen {
		return
	}
	r.conversation, r.loading = true, true
	async(rs.updates, func() *vt.Terminal {
		messages, _ := transcript.Conversation(rs.store.TranscriptPath(record), conversationChars) // else the last screen stays
		if len(messages) == 0 {
			return nil
		}
		return terminalWith(size, present.Conversation(messages), conversationRows)
	}, func(term *vt.Terminal) {
		r.loading = false
		if term == nil || p.reader != r {
			return
		}
		r.mode, r.term = copymode.New(term), term
		term.Resize(p.area.Dx(), p.area.Dy())
		for _, step := range r.replay {
			step()
		}
		r.replay = nil
	})
}

// key reports whether the pane's reader used a key. If not, it has closed.
func (rs *readers) key(p *pane, key keys.Key) bool {
	switch {
	case key.Released || key.IsModifier():
	case !p.reader.byKeys:
		p.reader = nil
		return key.Is(keys.Key{Code: keys.Esc}) // it would interrupt a turn
	default:
		if action, bound := rs.keys.Lookup(keys.Copy, key); bound {
			rs.do(p, action)
		}
	}
	return true
}

func (rs *readers) do(p *pane, action keys.Action) {
	r := openReader(p)
	switch action {
	case keys.CopyTop, keys.CopyPageUp, keys.CopyHalfPageUp, keys.CopyScrollUp, keys.CopySearchForward, keys.CopySearchBackward:
		if r.mode.Selected() == "" { // until now, a live session's screen was enough
			rs.loadConversation(p)
		}
	}
	result := r.mode.Do(action)
	r.again(func() { r.mode.Do(action) })
	if result.Copied != "" {
		rs.copy(result.Copied)
	}
	switch {
	case result.Leave:
		p.reader = nil
	case result.NotFound:
		rs.notices.Toast(text.NoMatch.String())
	case result.Prompt:
		rs.prompt.Ask(text.SearchLabel.String(), "", askingSearch{r, result.Backward})
	}
}

func (rs *readers) search(r *reader, sought string, backward bool) {
	search := func() {
		if !r.mode.Search(sought, backward) && !r.loading {
			rs.notices.Toast(text.NoMatch.String())
		}
	}
	search()
	r.again(search)
}

// endSelection follows the release of the mouse's button.
func (rs *readers) endSelection(p *pane) {
	r := p.reader
	if selected := r.mode.Release(); selected != "" {
		rs.copy(selected)
	} else if r.mode.AtBottom() && !r.byKeys && !r.conversation {
		p.reader = nil
	}
}

func (rs *readers) copy(selected string) {
	rs.display.send(func(terminal *tty.Terminal, buf []byte) []byte { return terminal.Copy(buf, selected) })
	rs.notices.Toast(text.Copied.With(utf8.RuneCountInString(selected)))
}
