package session

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/mux/policy"
)

const traceLength = 100

// trace is a session's recent steps. It names their kinds, and holds nothing that the user or the model wrote.
type trace struct {
	steps []tracedStep
}

type tracedStep struct {
	at      time.Time
	what    string
	repeats int
	// standing is the phase and the state afterwards.
	standing string
}

func (t *trace) add(event life.Event, after *life.State, effects []life.Effect) {
	var did []string
	for _, effect := range effects {
		if _, timer := effect.(life.SetTimer); !timer {
			did = append(did, describeEffect(effect))
		}
	}
	step := tracedStep{at: time.Now(), what: describeEvent(event), standing: describeState(after)}
	if len(did) > 0 {
		step.what += " → " + strings.Join(did, ", ")
	}
	if last := len(t.steps) - 1; last >= 0 && t.steps[last].standing == step.standing {
		if _, observed := event.(life.Observed); observed && len(did) == 0 {
			return
		}
		// Typing makes pairs of steps, which would soon push all else out.
		for i := max(last-1, 0); i <= last; i++ {
			if t.steps[i].what == step.what && t.steps[i].standing == step.standing {
				t.steps[i].repeats++
				return
			}
		}
	}
	t.steps = append(slices.Delete(t.steps, 0, max(len(t.steps)+1-traceLength, 0)), step)
}

func (t *trace) String() string {
	var lines strings.Builder
	for _, step := range t.steps {
		fmt.Fprintf(&lines, "%s  %-26s %s", step.at.Format("15:04:05.000"), step.standing, step.what)
		if step.repeats > 0 {
			fmt.Fprintf(&lines, " ×%d", step.repeats+1)
		}
		lines.WriteByte('\n')
	}
	return lines.String()
}

func kindOf[T any](value T) string { return reflect.TypeOf(value).Name() }

func describeState(s *life.State) string {
	name := kindOf(s.Phase)
	switch p := s.Phase.(type) {
	case life.Live:
		name += " " + policy.StateOf(s.Report.Activity).String() + " " + s.Report.Stage.String()
	case life.Parking:
		name += " " + string(p.Stage)
	case life.Stopping:
		name += " " + string(p.Cause) + " " + string(p.Stage)
	case life.Waking:
		name += " " + string(p.Stage)
	case life.Moving:
		name += " " + string(p.Stage)
	}
	return name
}

func describeEvent(event life.Event) string {
	var err error
	switch e := event.(type) {
	case life.Asked:
		return "Asked " + kindOf(e.Request)
	case life.Spawned:
		err = e.Err
	case life.Claimed:
		err = e.Err
	case life.Persisted:
		err = e.Err
	case life.Obeyed:
		err = e.Err
	case life.TreeStopped:
		err = e.Err
	case life.Offered:
		err = e.Err
	case life.Arrived:
		err = e.Err
	}
	return kindOf(event) + describeError(err)
}

func describeEffect(effect life.Effect) string {
	switch e := effect.(type) {
	case life.Tell:
		return "Tell " + kindOf(e.Order)
	case life.Publish:
		return "Publish " + kindOf(e.News)
	case life.Persist:
		return strings.TrimSpace("Persist " + string(e.Then))
	case life.Reply:
		return "Reply" + describeError(e.Err)
	}
	return kindOf(effect)
}

// describeError gives only codes, since a message may hold a path or what a program printed.
func describeError(err error) string {
	switch code, coded := errors.AsType[life.Code](err); {
	case err == nil:
		return ""
	case len(life.BlockersOf(err)) > 0:
		return fmt.Sprint(" (", code, " ", life.BlockersOf(err), ")")
	case coded:
		return " (" + string(code) + ")"
	}
	return " (failed)"
}
