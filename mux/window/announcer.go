package window

import (
	"errors"
	"slices"
	"time"

	"github.com/parkmux/parkmux/mux/cards"
	"github.com/parkmux/parkmux/mux/host"
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/mux/tty"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/mux/window/present"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

const (
	resumeNoteFor = 8 * time.Second

	savingCard ui.Tag = "saving card"
)

// announcer tells the user what sessions have done, and asks nothing.
type announcer struct {
	updates   *updates
	store     *store.Store
	keys      ui.Keys
	listing   *host.Listing
	workspace *workspace
	display   *display
	notices   *ui.Notices
	dialogs   *dialogs
}

// forward passes on what a bare terminal would have got.
func (a *announcer) forward(p *pane, e vt.Event) {
	switch {
	case e.Kind == vt.Progress:
		if p.progress = e.Text; p == a.workspace.focused() {
			a.display.showProgress(p.progress)
		}
	case e.Kind == vt.Notify && p.announced: // Claude Code's own reminder of what parkmux has announced
	default:
		a.display.send(func(terminal *tty.Terminal, buf []byte) []byte { return terminal.Forward(buf, e) })
	}
}

func (a *announcer) finished(p *pane) {
	if row := a.listing.Row(p.session); row.State == policy.Done && !p.announced {
		a.announce(p, text.HasFinished.With(row.Title))
	}
}

func (a *announcer) blocked(p *pane) {
	if row := a.listing.Row(p.session); !row.InView {
		a.announce(p, text.Parts(text.NeedsYou.With(row.Title), row.Asking))
	}
}

// announce tells of a pane that the user is not looking at.
func (a *announcer) announce(p *pane, news string) {
	p.announced = true
	if !p.visible {
		a.notices.Show(&ui.Notice{
			Text: text.Parts(news, text.GoThere.With(a.keys.Chord(keys.NextAttention))), Short: news, Until: p.visitTag(), Click: focusPane{p},
		})
	}
	a.display.notify(news)
}

func (a *announcer) rung(p *pane) {
	news := text.Rung.With(a.listing.Title(p.session.Record()))
	a.notices.Toast(news)
	a.display.notify(news)
}

func (a *announcer) parked(p *pane) {
	p.lastTime = ""
	a.notices.Withdraw(p.tag())
	record := p.session.Record()
	switch freed := text.Size(record.Freed); {
	case record.Reason != store.ByHand:
	case p == a.workspace.focused():
		a.notices.Show(&ui.Notice{Text: text.Parked.With(freed), About: p.tag()})
	default:
		a.notices.Toast(text.ParkedOther.With(a.listing.Title(record), freed))
	}
}

// resumed says where a session stood, first in full and then in one line.
func (a *announcer) resumed(p *pane, news life.Resumed) {
	a.notices.Withdraw(p.tag())
	record := p.session.Record()
	async(a.updates, func() cards.ResumeNote { return cards.ReadNote(a.store, record) }, func(note cards.ResumeNote) {
		if !a.workspace.has(p) || p.phase() != session.Live {
			return
		}
		p.lastTime = present.LastTime(note, record, time.Now())
		if pages := present.NotePages(slices.Concat(present.Changes(news, record, time.Now()), present.NoteParts(note)), a.display.size.X-4); len(pages) > 0 && !p.notSent { // it would cover that news
			a.notices.Show(&ui.Notice{
				Text: pages[0], NextPages: pages[1:], Lasts: resumeNoteFor / time.Duration(len(pages)), Style: ui.Green, About: p.tag(),
			})
		}
	})
}

// saveAsked follows /save, whose card the host makes, and serves /save list.
func (a *announcer) saveAsked(p *pane, list bool) {
	if list {
		a.readCards(p.session.Record(), func(found []store.Card) { a.showCards(text.CardsHeading, found) })
	} else {
		a.notices.Show(&ui.Notice{Text: text.SavingCard.String(), Lasts: time.Minute, Until: savingCard})
	}
}

func (a *announcer) cardSaved(of store.Record, result cards.Result) {
	a.notices.Withdraw(savingCard)
	switch {
	case errors.Is(result.Err, cards.ErrOff):
		a.notices.Toast(text.CardsOff.String())
	case errors.Is(result.Err, cards.ErrNoTurn):
		a.readCards(of, func(found []store.Card) {
			if len(found) == 0 {
				a.notices.Toast(text.NoTurnYet.String())
			} else {
				a.showCards(text.CardHeading, found[:1])
			}
		})
	case errors.Is(result.Err, cards.ErrElsewhere):
		a.notices.Toast(text.CardQueued.String())
	case result.Err != nil:
		a.notices.Report(result.Err)
	default:
		a.showCards(text.CardHeading, []store.Card{result.Card})
	}
}

// readCards reads the cards of a session's repo, newest first.
func (a *announcer) readCards(of store.Record, use func([]store.Card)) {
	var found []store.Card
	async(a.updates, func() (err error) {
		found, err = a.store.Cards(store.Place{Dir: of.Dir, RepoRoot: of.RepoRoot})
		return err
	}, func(err error) {
		if a.notices.Report(err); err == nil {
			use(found)
		}
	})
}

// showCards may come seconds after it was asked for, so any typing closes it
// and goes on to the pane.
func (a *announcer) showCards(heading text.Message, found []store.Card) {
	dialog := ui.NewTextDialog(heading.String(), 72, present.Cards(found, time.Now())...)
	dialog.Yields = true
	a.dialogs.open(dialog)
}
