package mux

import (
	"slices"
	"strings"
	"time"

	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/procmem"
	"github.com/parkmux/parkmux/store"
)

// reliefSettles is how long after a round of parking the figures are not yet trusted.
const reliefSettles = 3 * time.Second

// pressure is whether memory is short, and the one prompt about it.
type pressure struct {
	gauge policy.Gauge
	level policy.Pressure
	// prompt is on screen, or waits behind another notice. It proposes the sessions in proposed.
	prompt   *notice
	proposed []string
	// quietUntil holds the prompt back while parks are under way, and just after.
	quietUntil time.Time
	notified   bool
	// failed are sessions that an automatic park did not stop, as last active then.
	failed map[string]time.Time
}

func (a *App) judgePressure(machine procmem.Machine, live []*roster.Row) {
	m, rules := &a.monitor, a.config.Rules()
	total, _ := totalMemory(live)
	m.level = m.gauge.Update(machine, total, rules)
	a.narrator.setPressure(m.level.Active())
	m.notified = m.notified && m.level.Active()
	a.reviewPressure()
	if !a.leads() || time.Now().Before(m.quietUntil) || a.leaving.exiting {
		return
	}
	facts, now := roster.Policy(live), time.Now()
	facts = slices.DeleteFunc(facts, func(f policy.Facts) bool { return f.LastActive().Equal(m.failed[f.ID]) })
	if unasked := policy.Unattended(facts, rules, m.level, now); len(unasked) > 0 {
		a.parkChosen(unasked, text.ParkedAutomatically)
		return
	}
	switch chosen := policy.Relieve(facts, rules, m.level, now); {
	case !m.level.Active() || a.snoozed() || a.display == nil:
	case len(chosen) > 0:
		a.proposeParking(chosen)
	case m.level.Cause == policy.OverBudget: // other programs do not count towards it
		a.askAboutPressure(&notice{text: a.pressureCause() + " " + text.NoneToPark.String(), short: a.pressureCause()}, nil)
	case m.prompt == nil || len(m.proposed) > 0:
		a.nameHolders()
	}
}

func ids(facts []policy.Facts) []string {
	var list []string
	for _, f := range facts {
		list = append(list, f.ID)
	}
	slices.Sort(list)
	return list
}

func (a *App) snoozed() bool {
	p := a.others.prefs
	return policy.Snooze{Until: p.SnoozedUntil, Available: p.SnoozedAvailable, Need: p.SnoozedNeed}.Holds(a.monitor.level, time.Now())
}

// reviewPressure takes the prompt back once it is another window's, or needless.
func (a *App) reviewPressure() {
	if m := &a.monitor; m.prompt != nil && (!m.level.Active() || !a.leads() || a.snoozed()) {
		a.dropNotice(m.prompt)
		m.prompt = nil
	}
}

func (a *App) pressureCause() string {
	switch level := a.monitor.level; level.Cause {
	case policy.OverBudget:
		return text.OverBudget.With(text.Size(uint64(a.config.Pressure.Budget)))
	case policy.Stalls:
		return text.MemoryStalls.With(text.Size(level.Available))
	default:
		return text.MemoryLow.With(text.Size(level.Available))
	}
}

func (a *App) askAboutPressure(prompt *notice, proposed []string) {
	m := &a.monitor
	if m.prompt != nil && slices.Equal(m.proposed, proposed) { // the same question, so its keys keep working
		m.prompt.text, m.prompt.short = prompt.text, prompt.short
		return
	}
	a.dropNotice(m.prompt)
	prompt.style, m.prompt, m.proposed = a.theme().Yellow, prompt, proposed
	a.question(prompt, text.Snooze, func() {
		snooze := policy.NewSnooze(m.level, time.Now())
		m.prompt, m.notified = nil, false
		a.editPrefs(func(p *store.Prefs) {
			p.SnoozedUntil, p.SnoozedAvailable, p.SnoozedNeed = snooze.Until, snooze.Available, snooze.Need
		})
	})
	if !m.notified && !a.display.focused {
		m.notified = true
		a.notify("parkmux", prompt.text)
	}
}

func (a *App) proposeParking(chosen []policy.Facts) {
	frees, short := text.Size(policy.Frees(chosen)), text.ParkIdleShort
	if a.monitor.level.Cause == policy.OverBudget {
		short = text.OverBudgetShort
	}
	a.askAboutPressure(&notice{
		text: a.pressureCause() + " " + text.ParkIdle.With(len(chosen), frees), short: short.With(len(chosen), frees),
		choices: []choice{
			{keys.Accept, text.ParkButton.String(), func() { a.parkChosen(chosen, text.ParkedCount) }},
			{keys.Choose, text.ChooseButton.String(), func() { a.chooseAmong(chosen) }},
		},
	}, ids(chosen))
}

// nameHolders says what holds the memory, when no session can be parked.
func (a *App) nameHolders() {
	m := &a.monitor
	m.quietUntil = time.Now().Add(reliefSettles)
	loop.Async(a.loop, func() []procmem.Holder { return procmem.Holders(3) }, func(holders []procmem.Holder) {
		var names []string
		for _, holder := range holders {
			names = append(names, holder.Name+" "+text.Size(holder.Bytes))
		}
		if m.level.Active() && a.display != nil && a.leads() && !a.snoozed() {
			a.askAboutPressure(&notice{
				text: a.pressureCause() + " " + text.NothingToPark.With(text.List(names)), short: text.HeldByShort.With(text.List(names)),
			}, nil)
		}
	})
}

// parkChosen parks sessions that nobody picked by name, so each is checked
// again, and reports what that really freed.
func (a *App) parkChosen(chosen []policy.Facts, report text.Plural) {
	m := &a.monitor
	a.dropNotice(m.prompt)
	m.prompt, m.quietUntil = nil, time.Now().Add(time.Minute)
	rows := map[string]*roster.Row{}
	for _, row := range a.liveRows() {
		rows[row.ID] = row
	}
	waiting, parked, freed := len(chosen)+1, 0, uint64(0)
	finish := func() {
		if waiting--; waiting > 0 {
			return
		}
		m.quietUntil = time.Now().Add(reliefSettles)
		var news []string
		if parked > 0 {
			news = append(news, report.With(parked, text.Size(freed)))
		}
		if skipped := len(chosen) - parked; skipped > 0 && report != text.ParkedAutomatically {
			news = append(news, text.NoLongerIdle.With(skipped))
		}
		if len(news) > 0 {
			a.toast(strings.Join(news, " "))
		}
		a.sampleSoon()
	}
	for _, facts := range chosen {
		row := rows[facts.ID]
		if row == nil {
			finish()
			continue
		}
		a.park(row, control.Park{Reason: store.Auto, IdleSince: facts.LastUsed}, func(bytes uint64, err error) {
			if err == nil {
				parked, freed = parked+1, freed+bytes
			} else {
				m.failed[facts.ID] = facts.LastActive()
			}
			finish()
		})
	}
	finish()
}

// chooseAmong lists every session that may be parked, with the proposed ones ticked.
func (a *App) chooseAmong(proposed []policy.Facts) {
	m, live := &a.monitor, a.liveRows()
	m.prompt, m.quietUntil = nil, time.Now().Add(time.Minute)
	eligible := policy.Suggested(roster.Policy(live), a.config.Rules(), time.Now(), true)
	ticked, titles := map[string]bool{}, map[string]string{}
	for _, facts := range proposed {
		ticked[facts.ID] = true
	}
	for _, row := range live {
		titles[row.ID] = row.Title
	}
	view := ui.NewDialog(text.ChooseHeading.String(), 60, func(int) ui.List {
		return ui.List{Len: len(eligible), Choose: func(i int) { ticked[eligible[i].ID] = !ticked[eligible[i].ID] }, Row: func(i int) ui.Line {
			facts, box := eligible[i], "[ ] "
			if ticked[facts.ID] {
				box = "[x] "
			}
			idle := text.Suggested.With(text.Span(facts.IdleFor(time.Now())), text.Size(facts.Frees))
			return ui.Line{Left: []ui.Span{{Text: box + titles[facts.ID]}}, Right: []ui.Span{{Text: idle, Style: ui.Dim}}}
		}}
	})
	accept := func() {
		a.closeDialog()
		a.parkChosen(slices.DeleteFunc(eligible, func(f policy.Facts) bool { return !ticked[f.ID] }), text.ParkedCount)
	}
	view.Buttons = []ui.Button{{Key: "Space", Label: text.Tick.String()}, {Key: "Enter", Label: text.ParkButton.String(), Click: accept}}
	a.openDialog(view).key = func(key keys.Key) bool {
		if key.Is(keys.Key{Code: keys.Enter}) {
			accept()
		}
		return a.keyboard.dialog == nil
	}
}
