package window

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/host"
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/layout"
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
	client    *host.Client
	listing   *host.Listing
	workspace *workspace
	notices   *ui.Notices
	prompt    *ui.Prompt
	run       func(ui.Command)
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
		o.start(from, strings.TrimSuffix("--worktree="+strings.TrimSpace(name), "="))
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
	case row.Outside: // the only way to bring it in is to stop it
		bring := parkRow{row, control.Park{Reason: store.ByHand, Force: true}, wakeHere{row}}
		o.notices.Ask(&ui.Notice{Text: text.OutsideWarning.String(), Choices: []ui.Choice{accept(text.ParkAndWakeHere, bring)}}, text.Cancel, nil)
	case p != nil:
		o.workspace.focus(p)
		p.session.Wake(session.WakeOptions{})
	case row.State.Stopped():
		o.wakeHere(row)
	default:
		o.askTake(row, nil, nil)
	}
}

func (o *opener) wakeHere(row *roster.Row) {
	o.workspace.show(o.sessions.AddStopped(row.Record)).session.Wake(session.WakeOptions{})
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
	take := takeRow{row, standIn}
	o.notices.Ask(&ui.Notice{
		Text: (&session.LiveElsewhere{Row: *row}).Error(), Short: text.LiveInWindowShort.String(), About: standIn.tag(),
		Choices: []ui.Choice{accept(text.TakeOver, take), otherwise(text.RingIt, ringRow{take, declined})},
	}, text.Cancel, declined)
}

func (o *opener) ring(c ringRow) {
	o.client.Ring(c.row, later(o.updates, func(err error) {
		if o.notices.Fail(err, c.standIn.tag(), ""); err == nil {
			o.notices.Toast(text.RangWindow.With(c.row.Place()))
			o.run(c.then)
		}
	}))
}

func (o *opener) take(row *roster.Row, standIn *pane) {
	var instead *session.Session
	if standIn != nil {
		instead = standIn.session
	}
	o.client.Take(row, instead, laterWith(o.updates, func(s *session.Session, err error) {
		switch p := o.workspace.paneOf(s); {
		case err != nil:
			o.notices.Fail(err, standIn.tag(), "")
		case p != nil:
			o.workspace.focus(p)
		default:
			o.workspace.show(s)
		}
	}))
}

// askAfterFailure shows a session's error, with the choice that it leaves.
func (o *opener) askAfterFailure(p *pane, err error) {
	offer := func(label text.Message, options session.WakeOptions) {
		o.notices.Ask(&ui.Notice{Text: err.Error(), About: p.tag(), Choices: []ui.Choice{accept(label, wakePane{p, options})}}, text.Cancel, nil)
	}
	if gone, ok := errors.AsType[*session.FolderGone](err); ok {
		gone.Options.InHome = true
		offer(text.WakeThere, gone.Options)
	} else if other, ok := errors.AsType[*session.OtherEndpoint](err); ok {
		other.Options.AnyEndpoint = true
		offer(text.WakeAnyway, other.Options)
	} else if live, ok := errors.AsType[*session.LiveElsewhere](err); ok && o.client.CanTake(&live.Row) {
		o.askTake(&live.Row, p, nil)
	} else {
		o.notices.Fail(err, p.tag(), "")
	}
}
