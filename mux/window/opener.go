package window

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/mux/client"
	"github.com/parkmux/parkmux/mux/host"
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/layout"
	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/store"
)

// opener puts sessions in panes: new ones, stopped ones and those of other
// processes. It asks the user where there is a choice.
type opener struct {
	updates   *updates
	sessions  *host.Sessions
	client    *client.Client
	listing   *host.Listing
	workspace *workspace
	notices   *ui.Notices
	prompt    *ui.Prompt
	run       func(ui.Command)
	// here is the folder where the user last ran parkmux.
	here string
	// unplaced is a pane that is being asked about, whose session had not been published by its new owner yet.
	unplaced *pane
}

func accept(label text.Message, command ui.Command) ui.Choice {
	return ui.Choice{Action: keys.Accept, Label: label.String(), Command: command}
}

func otherwise(label text.Message, command ui.Command) ui.Choice {
	return ui.Choice{Action: keys.Choose, Label: label.String(), Command: command}
}

func (o *opener) start(dir string, args ...string) { o.addTab(o.sessions.StartIn(dir, args...)) }
func (o *opener) startShell(dir string)            { o.addTab(o.sessions.StartShell(dir)) }

func (o *opener) addTab(s *session.Session, err error) {
	o.notices.Withdraw(nextStart)
	if o.notices.Fail(err, "", nextStart); err == nil {
		o.workspace.addTab(s)
	}
}

func (o *opener) split(axis layout.Axis) {
	w := o.workspace
	if !w.tab().Tree.CanSplit(w.tab().Focus, axis, w.splitArea()) {
		o.notices.Toast(text.NoRoom.String())
		return
	}
	s, err := o.sessions.StartIn(o.sessions.FolderOf(w.focused().session))
	if o.notices.Report(err); err == nil {
		w.addBeside(s, axis)
	}
}

// startInAnswer starts a session in the folder that was typed, or for "+name"
// in a new git worktree, which Claude Code makes. After a mistake it asks again,
// so that the correction cannot reach a pane.
func (o *opener) startInAnswer(answer, from string) {
	answer = strings.TrimSpace(answer)
	if name, worktree := strings.CutPrefix(answer, "+"); worktree {
		o.start(from, launch.InWorktree(strings.TrimSpace(name)))
		return
	}
	dir := answer
	if rest, inHome := strings.CutPrefix(answer+"/", "~/"); inHome {
		dir = filepath.Join(os.Getenv("HOME"), rest)
	} else if !filepath.IsAbs(answer) {
		dir = filepath.Join(from, answer)
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		o.prompt.Ask(text.NoSuchFolder.With(text.Path(dir)), answer, askingFolder{from})
		return
	}
	o.start(dir)
}

func (o *opener) open(row *roster.Row) {
	switch p := o.workspace.find(row); {
	case row.Outside && row.Unwatched:
		o.run(parkByHand(row, wakeHere{row}))
	case row.Outside: // the only way to bring it in is to stop it
		bring := parkRow{row, life.Park{Reason: store.ByHand, Force: true}, wakeHere{row}}
		o.notices.Ask(&ui.Notice{Text: text.OutsideWarning.String(), Choices: []ui.Choice{accept(text.ParkAndWakeHere, bring)}}, text.Cancel, nil)
	case p != nil:
		o.workspace.focus(p)
		o.client.Wake(p.session, hooks.Consent{})
	case row.State.Stopped() || row.Parking:
		o.wakeHere(row)
	default:
		o.askTake(row, nil, nil)
	}
}

func (o *opener) wakeHere(row *roster.Row) {
	o.client.Wake(o.workspace.show(o.sessions.AddStopped(row)).session, hooks.Consent{})
}

// nextAttention goes to the next blocked session, or else the next finished one.
func (o *opener) nextAttention() {
	rows, focused := o.listing.Live(), o.workspace.focused().session.Key
	current := max(slices.IndexFunc(rows, func(row *roster.Row) bool { return row.Pane == focused }), 0)
	for _, state := range []policy.State{policy.Blocked, policy.Done} {
		for step := range rows {
			row := rows[(current+1+step)%len(rows)]
			disturbsNobody := !row.Outside && (row.Window == nil || row.Detached())
			if row.State == state && disturbsNobody && row.Pane != focused {
				o.open(row)
				return
			}
		}
	}
	o.notices.Toast(text.NoAttention.String())
}

// askTake takes a session from another parkmux, asking first if a terminal is showing it.
func (o *opener) askTake(row *roster.Row, standIn *pane, declined ui.Command) {
	if row.Detached() {
		o.take(row, standIn)
		return
	}
	if row.Window == nil {
		o.unplaced = standIn
	}
	take := takeRow{row, standIn}
	o.notices.Ask(&ui.Notice{
		Text: (&session.LiveElsewhere{Row: *row}).Error(), Short: text.LiveInWindowShort.String(), About: standIn.tag(),
		Choices: []ui.Choice{accept(text.TakeOver, take), otherwise(text.RingIt, ringRow{take, declined})},
	}, text.Cancel, declined)
}

// review drops the question about a session that turns out to be detached.
func (o *opener) review() {
	p := o.unplaced
	if !o.workspace.has(p) {
		return
	}
	if live := o.listing.Elsewhere(p.session); live != nil {
		if o.unplaced = nil; live.Detached() {
			o.notices.Withdraw(p.tag())
			o.take(live, p)
		}
	}
}

func (o *opener) ring(c ringRow) {
	o.client.Ring(context.Background(), c.row, later(o.updates, func(err error) {
		if o.notices.Fail(err, c.standIn.tag(), ""); err == nil {
			o.notices.Toast(text.RangWindow.With(c.row.Place()))
			o.run(c.then)
		}
	}))
}

// take brings a session into standIn, or if that is nil, into the pane that shows it or a new one.
func (o *opener) take(row *roster.Row, standIn *pane) {
	p := standIn
	if !o.workspace.has(p) {
		p = o.workspace.find(&roster.Row{Facts: row.Facts})
	}
	if p == nil {
		p = o.workspace.show(o.sessions.AddStopped(row))
	}
	o.workspace.focus(p)
	o.client.Take(row.Socket, p.session, false, true, later(o.updates, func(err error) {
		switch leftThere := errors.Is(err, life.ErrNotRunning) || errors.Is(err, life.ErrMoved); {
		case err == nil:
		case leftThere && row.ID != "": // a wake finds out where it is now
			o.client.Wake(p.session, hooks.Consent{})
		case row.ID == "":
			o.sessions.Close(p.session, func() {})
			o.notices.Report(text.NotTaken.Wrap(err))
		default:
			o.notices.Fail(text.NotTaken.Wrap(err), p.tag(), "")
		}
	}))
}

// askAfterFailure shows a session's error, with the choice that it leaves.
func (o *opener) askAfterFailure(p *pane, err error) {
	if obstacle, ok := errors.AsType[*hooks.Obstacle](err); ok {
		o.notices.Ask(&ui.Notice{Text: text.Describe(obstacle), About: p.tag(), Choices: o.waysOn(p, obstacle)}, text.Cancel, nil)
	} else if live, ok := errors.AsType[*session.LiveElsewhere](err); ok && live.Row.Socket != "" && !o.workspace.hasAddress(live.Row.Socket) {
		o.askTake(&live.Row, p, nil)
	} else {
		o.notices.Fail(err, p.tag(), "")
	}
}

// waysOn offers, for a folder that is gone, both where the session is listed and where the user stands.
func (o *opener) waysOn(p *pane, obstacle *hooks.Obstacle) []ui.Choice {
	if obstacle.Hurdle != hooks.FolderGone {
		return []ui.Choice{accept(text.WayPast(obstacle.Hurdle), wakePane{p, obstacle.Consent})}
	}
	dirs := slices.Compact([]string{obstacle.Now, o.here})
	if store.Locate(obstacle.Now).RepoRoot == "" { // the repository may have been renamed
		slices.Reverse(dirs)
	}
	choices := make([]ui.Choice, len(dirs))
	for i, dir := range dirs {
		consent := obstacle.Consent
		consent.Dir = dir
		choices[i] = ui.Choice{Action: []keys.Action{keys.Accept, keys.Choose}[i], Label: text.WakeIn.With(text.Path(dir)), Command: wakePane{p, consent}}
	}
	return choices
}
