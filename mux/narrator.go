package mux

import (
	"errors"
	"os"
	"time"

	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/mux/cards"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/store"
)

const cardDelay = 2 * time.Second

// narrator says when save cards and names are made.
type narrator struct {
	service *cards.Service // nil until the window is up
	// wanted waits for the end of the loop's turn, by when it is known whether parkmux is exiting.
	wanted []cards.Job
	// night is the last night that each session has had its card.
	night map[store.ID]string
}

func (a *App) cardService() *cards.Service {
	n := &a.narrator
	if n.service == nil {
		path, _ := launch.Find(a.config.Claude) // without it, cards hold their fallback
		n.night = map[store.ID]string{}
		n.service = cards.New(a.store, cards.Options{
			Claude: path, Env: os.Environ(),
			Cards: a.config.Cards.Enabled, CardModel: a.config.Cards.Model,
			Naming: a.config.Naming.Enabled, NamingModel: a.config.Naming.Model,
		})
	}
	return n.service
}

// startCards takes up the jobs that an exiting parkmux left.
func (a *App) startCards() {
	if a.display != nil {
		a.cardService().Start()
	}
}

func (n *narrator) setPressure(on bool) {
	if n.service != nil {
		n.service.SetPressure(on)
	}
}

// importParked blocks.
func (a *App) importParked() {
	if _, err := cards.Import(a.store, os.Getenv("HOME")); err != nil {
		a.loop.Post(func() { a.toast(text.Describe(err)) })
	}
}

func (a *App) wantCard(record store.Record) {
	if a.config.Cards.Enabled && record.ID != "" {
		a.narrator.wanted = append(a.narrator.wanted, cards.JobFor(record))
	}
}

// cardAfterStop queues the card of a session that has stopped, and makes it a
// moment later: the call would slow a restart, or a park that is undone at once.
func (a *App) cardAfterStop(record store.Record) {
	if !a.config.Cards.Enabled || a.leaving.underWay() {
		a.wantCard(record)
		return
	}
	service := a.cardService()
	a.withWindow(func(*store.Window) error { return service.Enqueue(cards.JobFor(record)) }, func(error) {
		a.loop.After(cardDelay, service.Start) // the record is safe, whatever becomes of its card
	})
}

func (a *App) requestCards() {
	for _, job := range a.narrator.wanted {
		if a.leaving.underWay() {
			_ = a.cardService().Enqueue(job) // the record is safe, and a card is not worth staying for
		} else {
			a.cardService().Request(job, nil)
		}
	}
	a.narrator.wanted = nil
}

func (a *App) turnEnded(p *pane) {
	if p.Record.Transcript == "" {
		return
	}
	if a.config.Cards.Enabled {
		p.cardDue.Set(a.config.Cards.IdleAfter)
	}
	if id := p.Record.ID; a.config.Naming.Enabled && p.Record.Turns >= a.config.Naming.AfterTurns && p.TryNaming() {
		a.cardService().Name(cards.JobFor(p.Record), func(name string) {
			a.loop.Post(func() { p.SetAutoName(id, name) })
		})
	}
	a.nightCards()
}

// nightCards saves each session that is in use late at night, once a night.
func (a *App) nightCards() {
	if !a.config.Cards.Enabled {
		return
	}
	for _, p := range a.work.panes {
		if p.Phase() != session.Live || p.Record.Transcript == "" || !p.Row().State.AtRest() {
			continue
		}
		night, due := cards.NightDue(time.Now(), a.config.Cards.NightAfter, p.Record.LastTurn, a.narrator.night[p.Record.ID])
		if !due {
			continue
		}
		a.cardService().Request(cards.JobFor(p.Record), func(result cards.Result) {
			a.loop.Post(func() {
				if result.Err == nil && a.others.prefs.NightCard != night {
					a.editPrefs(func(prefs *store.Prefs) { prefs.NightCard = night })
					a.showToast(&notice{text: text.GoodPointToStop.String(), lasts: 3 * toastFor})
				}
			})
		})
		a.narrator.night[p.Record.ID] = night
	}
}

// saveAsked serves /save and /save list.
func (a *App) saveAsked(p *pane, list bool) {
	if list {
		a.withCards(p, func(found []store.Card) { a.showCards(text.CardsHeading, found) })
		return
	}
	job := cards.JobFor(p.Record)
	job.Explicit = true
	saving := a.showToast(&notice{text: text.SavingCard.String(), lasts: time.Minute})
	a.cardService().Request(job, func(result cards.Result) {
		a.loop.Post(func() {
			a.dropNotice(saving)
			switch {
			case errors.Is(result.Err, cards.ErrOff):
				a.toast(text.CardsOff.String())
			case errors.Is(result.Err, cards.ErrNoTurn):
				a.showNewestCard(p)
			case errors.Is(result.Err, cards.ErrElsewhere):
				a.toast(text.CardQueued.String())
			case result.Err != nil:
				a.report(result.Err)
			default:
				a.showCards(text.CardHeading, []store.Card{result.Card})
			}
		})
	})
}

// withCards reads the cards of a pane's repo, newest first.
func (a *App) withCards(p *pane, use func([]store.Card)) {
	place := store.Place{Dir: p.Record.Dir, RepoRoot: p.Record.RepoRoot}
	var err error
	loop.Async(a.loop, func() (found []store.Card) {
		found, err = a.store.Cards(place)
		return found
	}, func(found []store.Card) {
		a.report(err)
		if err == nil {
			use(found)
		}
	})
}

func (a *App) showNewestCard(p *pane) {
	a.withCards(p, func(found []store.Card) {
		if len(found) == 0 {
			a.toast(text.NoTurnYet.String())
		} else {
			a.showCards(text.CardHeading, found[:1])
		}
	})
}

// showCards may come seconds after it was asked for, so any typing closes it
// and goes on to the pane.
func (a *App) showCards(heading text.Message, found []store.Card) {
	if a.display == nil {
		return
	}
	a.openDialog(ui.NewDialog(heading.String(), 72, func(width int) ui.List {
		var lines []ui.Line
		for _, card := range found {
			lines = append(lines, ui.Plain(text.CardSaved(card, time.Now()), ui.Bold))
			for _, line := range text.CardLines(card) {
				lines = append(lines, wrapped(line, width)...)
			}
			lines = append(lines, ui.Plain(launch.ResumeLine(string(card.ID)), a.theme().Accent), ui.Line{})
		}
		if len(found) == 0 {
			return ui.ListOf(wrapped(text.NoCards.String(), width))
		}
		return ui.ListOf(lines[:len(lines)-1])
	})).yields = true
}
