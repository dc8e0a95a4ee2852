package state_test

import (
	"testing"
	"time"

	"github.com/parkmux/parkmux/hooks/plugin"
	"github.com/parkmux/parkmux/hooks/state"
)

func TestTheBusierSourceWinsAndSilenceIsUnknown(t *testing.T) {
	start := time.Unix(1000, 0)
	type step func(*state.Tracker)
	output := func(payload string) step { return func(t *state.Tracker) { t.Status(payload) } }
	registry := func(status string) step {
		return func(t *state.Tracker) { t.SetRegistry(state.Entry{Status: status, StatusAt: start.UnixMilli() + 1}) }
	}
	hook := func(e plugin.Event) step { return func(t *state.Tracker) { t.Hook(e, start) } }
	prompt := func(t *state.Tracker) { t.PromptedAt = start }
	menu := func(t *state.Tracker) { t.SetRegistry(state.Entry{Status: "waiting", WaitingFor: "dialog open"}) }
	mod := func(status string) step { return func(t *state.Tracker) { t.SetMod(status) } }

	for name, c := range map[string]struct {
		steps []step
		after time.Duration
		want  state.Verdict
	}{
		"silence":                  {want: state.Verdict{Activity: state.Unknown}},
		"a word of the future":     {steps: []step{registry("idle"), output("state=musing")}, want: state.Verdict{Activity: state.Unknown}},
		"sources disagree":         {steps: []step{registry("busy"), output("state=idle")}, want: state.Verdict{Activity: state.Working}},
		"a prompt just sent":       {steps: []step{registry("idle"), prompt}, want: state.Verdict{Activity: state.Working, Presumed: true}},
		"a prompt and no turn":     {steps: []step{registry("idle"), prompt}, after: state.PromptGrace, want: state.Verdict{Activity: state.Idle}},
		"the mod is first to know": {steps: []step{registry("idle"), mod("waiting")}, want: state.Verdict{Activity: state.Blocked}},
		"Esc":                      {steps: []step{prompt, registry("busy"), registry("idle")}, want: state.Verdict{Activity: state.Idle}},
		"an API error":             {steps: []step{prompt, mod("busy"), mod("idle"), output("state=error")}, want: state.Verdict{Activity: state.Idle}},
		"a shell":                  {steps: []step{output("state=working"), registry("shell")}, want: state.Verdict{Activity: state.Idle, Background: true}},
		"a subagent asks": {
			steps: []step{registry("idle"), output("state=blocked:id=a:msg=QmFzaA==")},
			want:  state.Verdict{Activity: state.Blocked, Asking: "Bash", Background: true},
		},
		"a teammate outlasts an idle registry": {
			steps: []step{hook(plugin.Event{Name: plugin.Stop, Tasks: []plugin.Task{{Type: "teammate"}}}), registry("idle")},
			want:  state.Verdict{Activity: state.Idle, Background: true, Standby: true},
		},
		"a usage limit": {
			steps: []step{registry("idle"), func(t *state.Tracker) { t.Limited = true }},
			want:  state.Verdict{Activity: state.Working, Limited: true},
		},
		"a menu at rest": {
			steps: []step{output("state=done"), menu},
			want:  state.Verdict{Activity: state.Blocked, Asking: "dialog open", Menu: true},
		},
		"a menu over a turn": {
			steps: []step{hook(plugin.Event{Name: plugin.PromptSubmit}), menu},
			want:  state.Verdict{Activity: state.Blocked, Asking: "dialog open"},
		},
		"a timer set in a turn that was cut short": {
			steps: []step{hook(plugin.Event{Name: plugin.TimerSet}), registry("idle")},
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
