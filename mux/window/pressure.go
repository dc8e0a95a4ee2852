package window

import (
	"slices"
	"strings"
	"time"

	"github.com/parkmux/parkmux/mux/host"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/mux/ui"
)

// pressurePrompt puts the host's proposals about memory to the user.
type pressurePrompt struct {
	pressure *host.Pressure
	listing  *host.Listing
	budget   uint64
	display  *display
	notices  *ui.Notices
	dialogs  *dialogs

	// question is on screen, or waits behind another notice. proposed has the ids that it would park.
	question *ui.Notice
	proposed []string
	// notified is the last episode that was sent to the desktop.
	notified int
}

func (p *pressurePrompt) ask(proposal host.Proposal) {
	question, proposed := p.word(proposal), sortedIDs(proposal.Park)
	if p.question != nil && slices.Equal(p.proposed, proposed) { // the same question, so its keys keep working
		p.question.Text, p.question.Short = question.Text, question.Short
		return
	}
	p.withdraw()
	p.question, p.proposed = question, proposed
	p.notices.Ask(question, text.Snooze, snoozePressure{})
	if p.notified != proposal.Episode && !p.display.focused {
		p.notified = proposal.Episode
		p.display.notify(question.Text)
	}
}

func sortedIDs(sessions []policy.Facts) (ids []string) {
	for _, facts := range sessions {
		ids = append(ids, facts.ID)
	}
	slices.Sort(ids)
	return ids
}

func (p *pressurePrompt) word(proposal host.Proposal) *ui.Notice {
	level, chosen := proposal.Level, proposal.Park
	cause, short := text.MemoryLow.With(text.Size(level.Available)), text.ParkIdleShort
	switch level.Cause {
	case policy.OverBudget:
		cause, short = text.OverBudget.With(text.Size(p.budget)), text.OverBudgetShort
	case policy.Stalls:
		cause = text.MemoryStalls.With(text.Size(level.Available))
	}
	question := &ui.Notice{Style: ui.Yellow}
	switch {
	case len(chosen) > 0:
		frees := text.Size(policy.Frees(chosen))
		question.Text, question.Short = cause+" "+text.ParkIdle.With(len(chosen), frees), short.With(len(chosen), frees)
		question.Choices = []ui.Choice{accept(text.ParkButton, parkProposed{chosen}), otherwise(text.ChooseButton, chooseProposed{chosen})}
	case level.Cause == policy.OverBudget:
		question.Text, question.Short = cause+" "+text.NoneToPark.String(), cause
	default:
		var names []string
		for _, holder := range proposal.Holders {
			names = append(names, holder.Name+" "+text.Size(holder.Bytes))
		}
		question.Text, question.Short = cause+" "+text.NothingToPark.With(text.List(names)), text.HeldByShort.With(text.List(names))
	}
	return question
}

func (p *pressurePrompt) withdraw() {
	p.notices.Drop(p.question)
	p.question = nil
}

// choose lists every session that may be parked, with the proposed ones ticked.
func (p *pressurePrompt) choose(proposed []policy.Facts) {
	ticked, titles := sortedIDs(proposed), map[string]string{}
	for _, row := range p.listing.Live() {
		titles[row.ID] = row.Title
	}
	var items []ui.CheckItem[policy.Facts]
	for _, facts := range p.pressure.Choose() {
		items = append(items, ui.CheckItem[policy.Facts]{
			Title: titles[facts.ID], Ticked: slices.Contains(ticked, facts.ID), Value: facts,
			Remark: text.Suggested.With(text.Span(facts.IdleFor(time.Now())), text.Size(facts.Frees)),
		})
	}
	p.dialogs.open(ui.NewChecklist(text.ChooseHeading.String(), text.ParkButton.String(), items))
}

// report says what a round of parking really freed.
func (p *pressurePrompt) report(outcome host.Relieved) {
	var news []string
	parked := text.ParkedCount
	if outcome.Automatic {
		parked = text.ParkedAutomatically
	}
	if outcome.Parked > 0 {
		news = append(news, parked.With(outcome.Parked, text.Size(outcome.Freed)))
	}
	if outcome.Skipped > 0 && !outcome.Automatic {
		news = append(news, text.NoLongerIdle.With(outcome.Skipped))
	}
	if len(news) > 0 {
		p.notices.Toast(strings.Join(news, " "))
	}
}
