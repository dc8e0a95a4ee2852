package session

import (
	"cmp"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/hooks/state"
	"github.com/parkmux/parkmux/hooks/transcript"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

const (
	// dialogAfter is how long Claude Code may take input with no prompt on
	// screen before that counts as a dialog.
	dialogAfter = time.Second
	// typingPause is how long the user must have stopped typing before a key
	// reaches a dialog: anything sooner was meant for the prompt.
	typingPause = 800 * time.Millisecond
	wakeTick    = 250 * time.Millisecond
)

// WakeOptions are the user's answers to what an earlier try ran into.
type WakeOptions struct {
	// InHome wakes it in the folder where it is listed, as its own is gone.
	InHome bool
	// AnyEndpoint wakes it although this terminal talks to another provider.
	AnyEndpoint bool
}

// waking is a wake under way.
type waking struct {
	began    time.Time
	tick     *loop.Timer
	reading  time.Time // since when Claude Code has taken input
	dialogAt time.Time
	keysPass bool

	// What a failure goes back to.
	stopped    store.Record
	lastScreen *vt.Terminal
}

func (w *waking) dialogOpen(now, lastHeld time.Time) bool {
	if !w.dialogAt.IsZero() && now.Sub(w.dialogAt) > typingPause && now.Sub(lastHeld) > typingPause {
		w.keysPass = true
	}
	return w.keysPass
}

// Waking returns how long the wake has taken, and whether it waits at a dialog.
func (s *Session) Waking() (elapsed time.Duration, atDialog bool) {
	if s.waking == nil {
		return 0, false
	}
	return time.Since(s.waking.began), !s.waking.dialogAt.IsZero()
}

// Wake starts a stopped session again in the same pane. It ends in Resumed, or
// in Failed with the record as it was.
func (s *Session) Wake(options WakeOptions) {
	if s.phase != Stopped {
		return
	}
	if s.Shell {
		s.wakeShell()
		return
	}
	w := &waking{began: time.Now()}
	w.tick = s.host.Loop.After(wakeTick, func() {
		w.tick.Set(wakeTick)
		s.Refresh()
		s.emit(Changed{})
	})
	s.waking, s.phase = w, Waking
	s.emit(WakeBegan{})
	s.emit(Changed{})

	record, env := s.Record, s.env
	var draft string
	s.ledger.do(func() (err error) {
		if record, err = s.prepareWake(record, env, options); err != nil {
			return err
		}
		draft, err = s.host.Store.Draft(record.ID)
		return err
	}, func(err error) {
		if s.waking != w {
			return
		}
		if err == nil {
			w.stopped, s.Record = record, record
			err = s.runClaude(record.Dir, func(plugin string, settings launch.Config) []string {
				return launch.Resume(launch.Wake{
					ID: string(record.ID), Fresh: record.Transcript == "", Flags: record.Flags, AddDirs: record.AddDirs,
					Model: record.Model, Effort: record.Effort, PermissionMode: record.PermissionMode, DefaultModel: settings.Model,
				}, plugin)
			})
		}
		if err != nil {
			s.failWake(err)
			return
		}
		s.run.Undelivered, s.run.Resumed, s.run.Touched = draft, true, true
		s.run.PendingName = cmp.Or(record.Name, record.AutoName)
		s.scan(s.Refresh)
	})
}

// prepareWake is a step of the ledger. It takes the lease, and returns the
// record as it is stored now, since any process may have changed it.
func (s *Session) prepareWake(record store.Record, env []string, options WakeOptions) (store.Record, error) {
	if err := s.ledger.acquire(record.ID); errors.Is(err, store.ErrHeld) {
		return record, &LiveElsewhere{roster.Holder(s.host.Store, record)}
	} else if err != nil {
		return record, err
	}
	if stored, err := s.ledger.lease.Load(); err == nil {
		record = stored
	} else if ignoreMissing(err) != nil {
		return record, err
	}
	record.ConfigDir = cmp.Or(record.ConfigDir, launch.ConfigDir(env))
	if row, running := roster.RunningOutside(record); running {
		return record, &LiveElsewhere{row}
	}
	if info, err := os.Stat(record.Dir); err != nil || !info.IsDir() {
		if !options.InHome {
			return record, &FolderGone{Dir: record.Dir, Home: record.Home(), Options: options}
		}
		record.Dir = record.Home()
	}
	if here := launch.Endpoint(env); record.Endpoint != "" && record.Endpoint != here && !options.AnyEndpoint {
		return record, &OtherEndpoint{Was: record.Endpoint, Now: here, Options: options}
	}
	if record.Transcript == "" {
		// It may have been written after the record, or never.
		read(record, "").applyTo(&record, transcript.Facts{})
		if record.Transcript == "" && record.Reason == store.Imported {
			return record, text.TranscriptGone.Err(record.ID)
		}
		return record, nil
	}
	// If there is no copy either, Claude Code may still know where it has moved.
	return record, ignoreMissing(s.ledger.lease.RestoreTranscript(record))
}

func (s *Session) wakeShell() {
	if err := s.runShell(); err != nil {
		s.emit(Failed{err})
		return
	}
	s.phase, s.still = Live, nil
	s.pane.Send([]byte(vt.Sanitize(s.input.held)))
	s.input.held = ""
	s.emit(Changed{})
}

// advanceWake ends the wake once the prompt has all that was waiting for it,
// and shows a dialog that comes first.
func (s *Session) advanceWake() {
	w := s.waking
	if w == nil {
		return
	}
	now := time.Now()
	if w.reading.IsZero() && s.pane.Term.Modes().BracketedPaste {
		w.reading = now
	}
	overdue := !w.reading.IsZero() && now.Sub(w.reading) > dialogAfter
	delivering := s.exchanging() || s.ready() && (s.owesText() || s.input.pasting)
	// The user has answered a dialog, and it is up, though with no prompt box that can be read.
	pastDialog := w.keysPass && overdue && s.run.Confirmed && s.verdict.Activity == state.Idle
	switch {
	case s.run.Confirmed && s.wokeAnother():
		s.failWake(text.WokeAnother.Err())
	case delivering:
		w.keysPass, w.dialogAt = false, time.Time{} // a further dialog gets its own pause
	case s.ready(), pastDialog:
		s.stopWaking()
		s.phase, s.still = Live, nil
		s.emit(Changed{})
	case w.dialogAt.IsZero() && (overdue || s.verdict.Activity == state.Blocked):
		w.dialogAt, w.lastScreen, s.still = now, cmp.Or(w.lastScreen, s.still), nil
		s.emit(Changed{})
	}
}

// wokeAnother reports whether a wake has opened some other conversation, as it
// does behind a wrapper script that drops its arguments.
func (s *Session) wokeAnother() bool {
	entry := s.run.Tracker.Registry
	return s.waking != nil && entry.Status != "" && !strings.EqualFold(entry.SessionID, string(s.Record.ID))
}

// CancelWake stops a wake, and leaves the session parked.
func (s *Session) CancelWake() {
	if s.waking != nil {
		s.failWake(nil)
	}
}

// failWake leaves the session as it was, with what was typed added to its draft.
func (s *Session) failWake(cause error) {
	confirmed := s.pane != nil && s.run.Confirmed
	if s.still == nil {
		s.still = s.waking.lastScreen
	}
	if s.pane != nil {
		s.stopInBackground()
		s.Record = s.waking.stopped
	}
	s.stopWaking()
	s.phase = Stopped
	record := s.Record
	s.ledger.write(func(lease *store.Lease) (err error) {
		if confirmed {
			err = lease.Save(record)
		}
		return errors.Join(err, s.ledger.release())
	}, s.report)
	// Text for a session that another parkmux has waits here, for a take-over.
	if live, ok := errors.AsType[*LiveElsewhere](cause); !ok || live.Row.Outside {
		s.StoreTyped()
	}
	s.emit(Changed{})
	if cause != nil {
		s.emit(Failed{cause})
	}
}

func (s *Session) stopWaking() {
	if s.waking != nil {
		s.waking.tick.Stop()
		s.waking = nil
	}
}

// restoreTranscript puts back the transcript of a session that is about to be
// resumed by a flag. If that fails, Claude Code reports the missing conversation.
func restoreTranscript(from *store.Store, id store.ID) {
	if lease, err := from.Acquire(id); err == nil {
		if record, err := lease.Load(); err == nil {
			_ = lease.RestoreTranscript(record)
		}
		_ = lease.Close()
	}
}
