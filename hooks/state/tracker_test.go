package state_test

import (
	"testing"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/state"
)

func TestTheBusierSourceWinsAndSilenceIsUnknown(t *testing.T) {
	start := time.Unix(1000, 0)
	type step func(*state.Tracker)
	output := func(payload string) step { return func(t *state.Tracker) { t.Status(payload) } }
	registry := func(status string) step {
		return func(t *state.Tracker) { t.SetRegistry(state.Entry{Status: status, StatusAt: start.UnixMilli() + 1}) }
	}
	hook := func(e hooks.Event) step { return func(t *state.Tracker) { t.Hook(e, start) } }
	prompt := hook(hooks.Event{Name: hooks.PromptSubmit, Prompt: "hello"})

	for name, c := range map[string]struct {
		steps []step
		after time.Duration
		want  state.Verdict
	}{
		"silence":              {want: state.Verdict{Activity: state.Unknown}},
		"a word of the future": {steps: []step{registry("idle"), output("state=musing")}, want: state.Verdict{Activity: state.Unknown}},
		"sources disagree":     {steps: []step{registry("busy"), output("state=idle")}, want: state.Verdict{Activity: state.Working}},
		"a prompt just sent":   {steps: []step{registry("idle"), prompt}, want: state.Verdict{Activity: state.Working}},
		"a prompt and no turn": {steps: []step{registry("idle"), prompt}, after: state.PromptGrace, want: state.Verdict{Activity: state.Idle}},
		"only hooks speak":     {steps: []step{prompt}, after: time.Hour, want: state.Verdict{Activity: state.Working}},
		"Esc":                  {steps: []step{prompt, registry("busy"), registry("idle")}, want: state.Verdict{Activity: state.Idle}},
		"an API error":         {steps: []step{prompt, hook(hooks.Event{Name: hooks.StopFailure}), output("state=error")}, want: state.Verdict{Activity: state.Idle}},
		"a shell":              {steps: []step{output("state=working"), registry("shell")}, want: state.Verdict{Activity: state.Idle, Background: true}},
		"a subagent asks": {
			steps: []step{registry("idle"), output("state=blocked:id=a:msg=QmFzaA==")},
			want:  state.Verdict{Activity: state.Blocked, Asking: "Bash", Background: true},
		},
		"a teammate outlasts an idle registry": {
			steps: []step{hook(hooks.Event{Name: hooks.Stop, Tasks: []hooks.Task{{Type: "teammate"}}}), registry("idle")},
			want:  state.Verdict{Activity: state.Idle, Background: true},
		},
		"a timer set in a turn that was cut short": {
			steps: []step{hook(hooks.Event{Name: hooks.TimerSet}), registry("idle")},
			want:  state.Verdict{Activity: state.Idle, Scheduled: true},
		},
	} {
		var tracker state.Tracker
		for _, step := range c.steps {
			step(&tracker)
		}
		if got := tracker.Verdict(start.Add(c.after)); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
