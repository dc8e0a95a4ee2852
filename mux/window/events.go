package window

import (
	"cmp"
	"errors"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/draft"
	"github.com/parkmux/parkmux/mux/host"
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/panes/vt"
)

// listener is a window as its host sees it.
type listener struct{ window *Window }

func (l listener) Frame(s *session.Session)  { l.window.composer.paneFrame(s) }
func (l listener) Output(s *session.Session) { l.window.composer.paneOutput(s) }

func (l listener) Forward(s *session.Session, e vt.Event) {
	if p := l.window.workspace.paneOf(s); p != nil {
		l.window.announcer.forward(p, e)
	}
}

func (l listener) Event(event host.Event) {
	l.window.updates.apply(func() { l.window.hostEvent(event) })
}

func (w *Window) hostEvent(event host.Event) {
	switch e := event.(type) {
	case host.SessionEvent:
		if p := w.workspace.paneOf(e.Session); p != nil {
			w.sessionEvent(p, e.Event)
		}
	case host.PeersChanged:
		w.offer.review(e.Cards)
		w.opener.review()
	case host.Opened:
		w.workspace.addTab(e.Session)
	case host.Restored:
		w.workspace.restore(e)
	case host.Removed:
		if p := w.workspace.paneOf(e.Session); p != nil {
			w.workspace.remove(p)
		}
	case host.ShowAsked:
		w.opener.here = cmp.Or(e.Dir, w.opener.here)
		w.run(openRow{e.Row})
	case host.Problem:
		w.notices.Fail(e.Err, w.workspace.paneOf(e.Session).tag(), "")
	case host.TypingDropped:
		news := text.TypingDropped.With(vt.Sanitize(e.Draft.Spell(draft.Source)))
		if w.notices.Fail(errors.New(news), "", ""); len(w.workspace.panes) <= 1 {
			w.exit.say(news)
		}
	case host.Warning:
		w.notices.Toast(text.Describe(e.Err))
	case host.CardSaved:
		w.announcer.cardSaved(e.Session.Record(), e.Result)
	case host.NightCardSaved:
		w.notices.Show(&ui.Notice{Text: text.GoodPointToStop.String(), Lasts: 3 * ui.ToastFor})
	case host.Proposal:
		w.pressure.ask(e)
	case host.ProposalWithdrawn:
		w.pressure.withdraw()
	case host.Relieved:
		w.pressure.report(e)
	case host.HandingOver:
		w.exit.say(text.DetachedFarewell.With(e.Running))
	case host.HandOverFailed:
		w.exit.text = nil
		w.notices.Report(e.Err)
	case host.AllParked:
		if e.Parked > 0 {
			w.exit.say(text.QuitParked.With(e.Parked))
		}
	}
}

func (w *Window) sessionEvent(p *pane, event session.Event) {
	switch e := event.(type) {
	case session.Changed:
		w.paneChanged(p)
	case session.News:
		w.sessionNews(p, e.News)
	case session.Signal:
		w.sessionSignal(p, e.Signal)
	case session.Exited:
		w.exited(p, e)
	case session.Moved:
		w.moved(p, e)
	case session.ParkRefused:
		w.parker.refused(parkRow{row: w.host.Listing.Row(p.session), request: e.Request}, e.Err)
	case session.Rung:
		w.workspace.focus(p)
		w.announcer.rung(p)
	}
}

func (w *Window) sessionNews(p *pane, news life.News) {
	switch e := news.(type) {
	case life.Blocked:
		w.announcer.blocked(p)
	case life.WakeBegan, life.Taken:
		w.notices.Withdraw(p.tag())
	case life.Resumed:
		w.announcer.resumed(p, e)
	case life.Parked:
		w.announcer.parked(p)
	case life.NotSent:
		if p.notSent = true; p.phase() == session.Live {
			w.notices.Withdraw(p.tag())
		}
	case life.Failed:
		w.opener.askAfterFailure(p, e.Err)
	}
}

func (w *Window) sessionSignal(p *pane, signal hooks.Signal) {
	switch e := signal.(type) {
	case hooks.Prompted:
		p.announced, p.lastTime, p.notSent = false, "", false
		w.offer.end()
	case hooks.Finished:
		w.announcer.finished(p)
	case hooks.Suspended:
		w.notices.Toast(text.NoSuspend.With(w.keys.Chord(keys.NewShell), w.keys.Chord(keys.Detach)))
	case hooks.SaveAsked:
		w.announcer.saveAsked(p, e.List)
	case hooks.NotRewound:
		w.notices.Fail(text.NotRewound.Err(), "", "")
	case hooks.ModeLoosened:
		w.notices.Fail(text.ModeLoosened.Err(e.Was), "", "")
	}
}

func (w *Window) paneChanged(p *pane) {
	if p.reader != nil && p.reader.source != p.screen() {
		p.reader = nil
	}
	if state := p.session.Row().State; state == policy.Working {
		p.announced = false
	} else if state == policy.Done && w.workspace.inView(p) {
		p.session.Seen()
	}
}

func (w *Window) exited(p *pane, e session.Exited) {
	switch {
	case len(w.workspace.panes) == 1: // the window ends as the program did
		w.exit.status, w.exit.text = e.Status, e.Output
		if e.Kept {
			w.exit.say(text.StaysInterrupted.With(p.session.Record().ID.Short()))
		}
	case e.Kept:
		w.paneChanged(p)
		w.notices.Fail(text.Interrupted.Err(w.host.Listing.Title(p.session.Record())), p.tag(), "")
	case e.Status != 0 && !p.session.Shell():
		w.notices.Fail(text.ExitedWith.Err(e.Status, session.Printed(e.Output)), "", nextStart)
	}
}

func (w *Window) moved(p *pane, e session.Moved) {
	if w.host.Shutdown.Detaching() {
		return
	}
	news := text.MovedTo.With(w.host.Listing.Title(p.session.Record()), e.Where)
	w.notices.Toast(news)
	if len(w.workspace.panes) == 1 {
		w.exit.say(news)
	}
}
