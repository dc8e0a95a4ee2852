package mux

import (
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/mux/tty"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

// observer passes what sessions do to their window.
type observer struct{ *App }

func (o observer) Frame(s *session.Session) {
	p, d := o.work.panes[s.Key], o.display
	if p != nil && p.visible && d != nil && !d.covered && !d.layout && d.wait() <= 0 && !d.panes {
		o.drawPane(p, false)
		d.panes = true
	}
}

func (o observer) Output(s *session.Session) {
	if p, d := o.work.panes[s.Key], o.display; p != nil && p.visible && d != nil && !p.midFrame() {
		d.panes = true
		d.widgets = d.widgets || p.reader != nil
	}
}

func (o observer) Event(s *session.Session, event session.Event) {
	a := o.App
	if left, ok := event.(session.Left); ok { // it may come after its pane has gone
		a.cardAfterStop(left.Record)
		return
	}
	p := a.work.panes[s.Key]
	if p == nil || p.Session != s {
		return
	}
	switch e := event.(type) {
	case session.Changed:
		a.changed(p)
	case session.Forward:
		a.forward(p, e.Event)
	case session.Prompted:
		p.cardDue.Stop()
		p.announced, p.lastTime, a.offer = false, "", nil
		a.redraw()
	case session.Finished:
		a.turnEnded(p)
		a.sampleSoon()
		if row := a.rowOf(p); row.State == policy.Done && !p.announced {
			a.announce(p, text.HasFinished.With(row.Title))
		}
	case session.Blocked:
		if row := a.rowOf(p); !a.inView(p) {
			a.announce(p, text.Parts(text.NeedsYou.With(row.Title), row.Asking))
		}
	case session.WakeBegan:
		a.withdraw(p)
	case session.Resumed:
		a.withdraw(p)
		a.showResumeNote(p)
		a.sampleSoon()
	case session.Parked:
		a.parked(p)
	case session.Exited:
		a.exited(p, e)
	case session.Moved:
		a.moved(p, e)
	case session.Arrived:
		a.arrived(p)
	case session.Failed:
		a.failed(p, e.Err)
	case session.Suspended:
		a.toast(text.NoSuspend.With(a.chord(keys.NewShell), a.chord(keys.Detach)))
	case session.SaveAsked:
		a.saveAsked(p, e.List)
	case session.Rung:
		a.focus(p)
		a.toast(text.Rung.With(a.rowOf(p).Title))
		a.notify("parkmux", text.Rung.With(a.rowOf(p).Title))
	case session.OpenAsked:
		a.openAsked(e)
	}
}

func (a *App) changed(p *pane) {
	a.rowsChanged()
	if term, _ := p.Screen(); term != p.drawn {
		p.drawn = term
		a.closeReader(p)
		a.presence.layoutStale = true
		if p.visible && a.display != nil {
			a.display.panes = true
		}
	}
	if id := p.Record.ID; id != p.savedID || p.Record.Name != p.savedName {
		p.savedID, p.savedName, a.presence.layoutStale = id, p.Record.Name, true
	}
	if state := p.Row().State; state == policy.Working {
		p.announced = false
	} else if state == policy.Done && a.inView(p) {
		p.Seen()
	}
}

// forward passes on what a bare terminal would have got.
func (a *App) forward(p *pane, e vt.Event) {
	switch {
	case e.Kind == vt.Progress:
		p.progress = e.Text
		if p == a.work.focused() {
			a.showProgress(p)
		}
	case e.Kind == vt.Notify && p.announced: // Claude Code's own reminder of what parkmux has announced
	default:
		a.send(func(terminal *tty.Terminal, buf []byte) []byte { return terminal.Forward(buf, e) })
	}
}

// showProgress gives the terminal's one progress bar to a pane.
func (a *App) showProgress(p *pane) {
	a.send(func(terminal *tty.Terminal, buf []byte) []byte { return terminal.Progress(buf, p.progress) })
}

// announce tells of a pane that the user is not looking at.
func (a *App) announce(p *pane, news string) {
	p.announced = true
	if !p.visible {
		toast := a.toast(text.Parts(news, text.GoThere.With(a.chord(keys.NextAttention))))
		toast.short, toast.visit, toast.click = news, p, func() { a.focus(p) }
	}
	a.notify("parkmux", news)
}

func (a *App) parked(p *pane) {
	p.cardDue.Stop()
	p.lastTime = ""
	a.withdraw(p)
	a.sampleSoon()
	switch freed := text.Size(p.Record.Freed); {
	case p.Record.Reason != store.ByHand:
	case p == a.work.focused():
		a.toast(text.Parked.With(freed)).about = p
	default:
		a.toast(text.ParkedOther.With(a.rowOf(p).Title, freed))
	}
}

func (a *App) exited(p *pane, e session.Exited) {
	last := len(a.work.panes) == 1
	switch {
	case last:
		a.leaving.status, a.leaving.farewell = e.Status, e.Output
		if e.Kept {
			a.leaving.say(text.StaysInterrupted.With(p.Record.ID.Short()))
			a.exit(true)
			return
		}
		a.remove(p)
	case e.Kept:
		a.changed(p)
		a.fail(p, text.Interrupted.Err(a.rowOf(p).Title))
	default:
		a.remove(p)
		if e.Status != 0 && !p.Shell {
			a.fail(nil, text.ExitedWith.Err(e.Status, session.Printed(e.Output))).untilStart = true
		}
	}
}

func (a *App) moved(p *pane, e session.Moved) {
	news := text.MovedTo.With(a.rowOf(p).Title, e.Where)
	a.leaving.handedOver = a.leaving.handedOver || e.Whole
	a.remove(p)
	if a.leaving.detaching {
		return
	}
	a.toast(news)
	if len(a.work.tabs) == 0 {
		a.leaving.say(news)
	}
}
