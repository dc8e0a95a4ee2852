package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/mux"
	"github.com/parkmux/parkmux/mux/client"
	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/store"
)

// The labels of why, in the order of text.WhyLabels.
const (
	whySession = iota
	whyState
	whyFolder
	whyRuns
	whyEvidence
	whyMemory
	whyBlockers
	whyParking
	whyNote
	whySettings
)

func (env environment) why(st *store.Store, words []string) error {
	rows, err := readSessions(st)
	if err != nil {
		return err
	}
	row, err := roster.Resolve(rows, words[0])
	if err != nil {
		return err
	}
	measured, suggestions := env.measure(rows)
	labels, record, now := strings.Split(text.WhyLabels.String(), "\t"), row.Record, time.Now()
	var table [][]string
	say := func(label int, values ...string) {
		for i, value := range values {
			switch {
			case value == "":
			case i == 0:
				table = append(table, []string{labels[label], value})
			default:
				table = append(table, []string{"", value})
			}
		}
	}
	say(whySession, text.Parts(row.Title, record.AutoName, row.ID))
	say(whyFolder, text.Parts(text.Path(record.Dir), record.Branch))
	say(whyNote, text.Parts(record.Note))
	say(whySettings, describeSettings(record))
	if row.State.Stopped() {
		say(whyState, text.Parts(text.State(row.State), text.WhyStopped.With(text.Ago(row.StoppedAt(), now), text.StopReason(record.Reason))))
		printTable(table)
		return nil
	}

	idle, place, nothing := "", row.Place(), text.WhyNothing.String()
	if row.State.AtRest() {
		idle = text.WhyIdleFor.With(text.Span(row.IdleFor(now)))
	}
	if row.Outside && row.Daemon {
		place = text.WhyDaemon.String()
	} else if row.Outside {
		place = text.WhyOutside.String()
	}
	say(whyState, text.Parts(text.State(row.State), idle, row.Asking))
	say(whyRuns, place)
	evidence := row.Evidence
	say(whyEvidence, text.WhyEvidence.With(cmp.Or(evidence.Mod, nothing), cmp.Or(evidence.Output, nothing), cmp.Or(evidence.Registry, nothing), cmp.Or(evidence.Hook, nothing)))
	say(whyMemory, memoryByProcess(measured[slices.IndexFunc(measured, func(m roster.Measured) bool { return m.Row == row })])...)

	blockers := policy.Blockers(row.Facts)
	say(whyBlockers, cmp.Or(text.Blockers(blockers), nothing))
	switch {
	case row.Outside && !row.Unwatched || len(policy.ByHand(blockers)) > 0:
		say(whyParking, text.WhyNeedsForce.String())
	case slices.ContainsFunc(suggestions, func(f policy.Facts) bool { return f.ID == row.ID }):
		say(whyParking, text.WhySuggested.String())
	default:
		say(whyParking, text.WhyPossible.With(text.Span(env.config.Park.IdleAfter), text.Size(uint64(env.config.Park.HeavyAbove))))
	}
	printTable(table)
	return nil
}

func (env environment) trace(st *store.Store, row *roster.Row) error {
	return mux.Act(env.options(st), func(c *client.Client, done func(error)) {
		c.Trace(context.Background(), row, func(trace string, err error) {
			if err == nil {
				fmt.Print(cmp.Or(trace, text.NoTrace.String()+"\n"))
			}
			done(err)
		})
	})
}

func describeSettings(r store.Record) string {
	parts := []string{r.Model}
	if r.Effort != "" {
		parts = append(parts, text.Effort.With(r.Effort))
	}
	if r.PermissionMode != "" {
		parts = append(parts, text.WhyMode.With(launch.ModeName(r.PermissionMode)))
	}
	return text.Parts(parts...)
}

func memoryByProcess(m roster.Measured) []string {
	total := text.Parts(text.Memory(m.Bytes, m.Known), text.Frees.With(text.Memory(m.Frees, m.Known)))
	if m.Row.Leaking {
		total = text.Parts(total, text.Leaking.String())
	}
	lines := []string{total}
	for i, label := range m.Labels() {
		member := m.Members[i]
		lines = append(lines, fmt.Sprintf("%8s  %-7d %s", text.Memory(member.Bytes, member.Known), member.PID, label))
	}
	return lines
}
