package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/parkmux/parkmux/hooks/claude"
	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/mux"
	"github.com/parkmux/parkmux/mux/client"
	"github.com/parkmux/parkmux/mux/control"
	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/session"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/store"
)

// eachSession acts on the sessions that words name, provided that all of them name one.
func eachSession(st *store.Store, words []string, act func(*roster.Row) error) error {
	rows, err := readSessions(st)
	if err != nil {
		return err
	}
	return eachOf(rows, words, act)
}

func eachOf(rows []*roster.Row, words []string, act func(*roster.Row) error) error {
	var chosen []*roster.Row
	for _, word := range words {
		row, err := roster.Resolve(rows, word)
		if err != nil {
			return err
		}
		if !slices.Contains(chosen, row) {
			chosen = append(chosen, row)
		}
	}
	return each(chosen, act)
}

// each goes on after an error, and ends with the status of the first.
func each(rows []*roster.Row, act func(*roster.Row) error) error {
	status := statusDone
	for _, row := range rows {
		if this := conclude(act(row)); status == statusDone {
			status = this
		}
	}
	return exitStatus(status)
}

func (env environment) park(st *store.Store, row *roster.Row, request life.Park) error {
	var freed uint64
	err := mux.Act(env.options(st), func(c *client.Client, done func(error)) {
		c.Park(context.Background(), row, request, func(bytes uint64, err error) {
			freed = bytes
			done(err)
		})
	})
	advice := ""
	switch {
	case err == nil:
		fmt.Println(text.ParkedOther.With(row.Title, text.Size(freed)))
		return nil
	case errors.Is(err, life.ErrNotRunning):
		return env.noteParked(st, row, request.Note)
	case client.Forcible(err) && !request.Force && request.Reason == store.ByHand:
		advice = text.UseForce.String()
	}
	return text.AboutSession.Wrap(err, row.Title, advice)
}

// noteParked is a park of a session that has stopped already.
func (env environment) noteParked(st *store.Store, row *roster.Row, note string) error {
	if note == "" {
		fmt.Println(text.AlreadyParked.With(row.Title))
		return nil
	}
	return env.edit(st, row, life.Edit{Note: &note}, text.NoteUpdated)
}

func (env environment) edit(st *store.Store, row *roster.Row, edit life.Edit, news text.Message) error {
	err := mux.Act(env.options(st), func(c *client.Client, done func(error)) { c.Edit(context.Background(), row, edit, done) })
	if err == nil {
		fmt.Println(news.With(row.Title))
	}
	return err
}

func (env environment) parkSuggested(st *store.Store, note string) error {
	rows, err := readSessions(st)
	if err != nil {
		return err
	}
	_, suggestions := env.measure(rows)
	if len(suggestions) == 0 {
		fmt.Println(text.NoneSuggested.String())
	}
	var ids []string
	for _, facts := range suggestions {
		ids = append(ids, facts.ID)
	}
	return eachOf(rows, ids, func(row *roster.Row) error {
		return env.park(st, row, life.Park{Note: note, Reason: store.Auto, IdleSince: row.LastUsed})
	})
}

func (env environment) wake(st *store.Store, row *roster.Row, force bool) error {
	if row.Outside && row.Daemon && hasTerminal() { // the only way to bring it here is to stop it there
		if err := env.park(st, row, life.Park{Force: force, Reason: store.ByHand}); err != nil {
			return err
		}
	}
	if row.Outside && hasTerminal() && (row.Daemon || row.Orphaned(control.Answers)) { // the wake waits for an orphan to end
		row = &roster.Row{Facts: roster.FactsOf(row.Record), Record: row.Record}
	}
	if row.Outside || !row.State.Stopped() && !hasTerminal() {
		return &session.LiveElsewhere{Row: *row}
	}
	return env.window(st, control.Open{Wake: row.Record.ID}, mux.Wake(row, force))
}

// liveRowOf returns the running session that a command line would open a second time, if any.
func liveRowOf(st *store.Store, command launch.Command) *roster.Row {
	dir, _ := os.Getwd() // without it, only an id can be checked
	id, resumes := claude.Resumes(command, os.Environ(), dir)
	if !resumes {
		return nil
	}
	snapshot, _ := roster.Read(st) // the session itself reports a store that cannot be used
	for _, row := range snapshot.Live {
		if row.Record.ID == id {
			return row
		}
	}
	return nil
}

// resumeLive serves --resume as wake. A running process cannot be given a prompt
// or a flag, and to drop one could lose text or loosen permissions.
func (env environment) resumeLive(st *store.Store, row *roster.Row, command launch.Command) error {
	asksMore := command.Prompt || command.Name != "" || command.Worktree || len(command.Lasting) > 0
	if asksMore && (!row.Outside || row.Daemon) {
		return refuse(text.LiveAsItIs.With((&session.LiveElsewhere{Row: *row}).Error(), row.Record.ID.Short()))
	}
	return env.wake(st, row, false)
}

func forget(st *store.Store, words []string) error {
	rows, err := readSessions(st)
	if err != nil {
		return err
	}
	// A session that the user ended has left the list, and only its card is kept.
	ended, err := st.AllCards()
	if err != nil {
		return err
	}
	for _, card := range ended {
		if !slices.ContainsFunc(rows, func(row *roster.Row) bool { return row.Record.ID == card.ID }) {
			record := store.Record{ID: card.ID}
			rows = append(rows, &roster.Row{Facts: roster.FactsOf(record), Record: record, Title: card.ID.Short()})
		}
	}
	return eachOf(rows, words, func(row *roster.Row) error {
		if !row.State.Stopped() {
			return refuse(text.ForgetRunning.With(row.Title))
		}
		if err := removeSession(st, row.Record.ID); err != nil {
			return err
		}
		fmt.Println(text.Forgot.With(row.Title))
		return nil
	})
}

// removeSession deletes all that is kept of a session, or gives store.ErrHeld for one that runs.
func removeSession(st *store.Store, id store.ID) error {
	lease, err := st.Acquire(id)
	if err != nil {
		return err
	}
	defer lease.Close()
	return errors.Join(lease.Remove(), st.Forget(id))
}

func (env environment) setPinned(pinned bool, news text.Message) action {
	return func(st *store.Store, words []string) error {
		return eachSession(st, words, func(row *roster.Row) error { return env.edit(st, row, life.Edit{Pinned: &pinned}, news) })
	}
}
