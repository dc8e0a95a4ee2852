package host

import (
	"slices"
	"testing"
)

var (
	allCauses = []cause{
		userAttached, quitAsked, quitNowAsked, detachAsked, hungUp, hungUpToPark, terminated, parkFailed, handOverFailed,
		layoutTaken, lastPaneInterrupted, settledRunning, settledStopped, settledEmpty,
	}
	newHost = shutdownState{stage: detached}
)

func after(s shutdownState, causes ...cause) (shutdownState, []effect) {
	var effects []effect
	for _, c := range causes {
		var do effect
		if s, do = s.step(c); do != nothing {
			effects = append(effects, do)
		}
	}
	return s, effects
}

func TestShutdownHistories(t *testing.T) {
	for name, history := range map[string]struct {
		causes     []cause
		effects    []effect
		stage      stage
		keepLayout bool
	}{
		"stopped panes keep a window open":  {[]cause{settledRunning, settledStopped}, nil, attended, false},
		"the last pane closes":              {[]cause{settledEmpty, settledEmpty}, []effect{closeFiles}, closed, false},
		"the last pane is interrupted":      {[]cause{lastPaneInterrupted}, nil, exiting, true},
		"a quit parks all":                  {[]cause{quitAsked, settledStopped}, []effect{parkForQuit, announceParked}, exiting, true},
		"a quit detaches what is at work":   {[]cause{quitAsked, settledRunning, settledRunning}, []effect{parkForQuit, startDetachedHost}, handingOver, false},
		"a forced quit never detaches":      {[]cause{quitNowAsked, settledRunning}, []effect{parkForQuitNow, announceParked}, exiting, true},
		"a failed park ends a quit":         {[]cause{quitAsked, parkFailed, settledRunning}, []effect{parkForQuit}, attended, false},
		"a failed park ends no detach":      {[]cause{quitAsked, detachAsked, parkFailed}, []effect{parkForQuit}, settling, false},
		"a detach with nothing running":     {[]cause{detachAsked, settledStopped}, []effect{announceParked}, exiting, true},
		"a detach gives its layout away":    {[]cause{detachAsked, settledRunning, layoutTaken, settledRunning, settledStopped}, []effect{startDetachedHost}, exiting, false},
		"a second detach starts no host":    {[]cause{detachAsked, settledRunning, detachAsked, quitAsked, settledRunning}, []effect{startDetachedHost}, handingOver, false},
		"a detach fails":                    {[]cause{detachAsked, settledRunning, handOverFailed, settledStopped}, []effect{startDetachedHost}, attended, false},
		"a detach outlives its terminal":    {[]cause{detachAsked, hungUpToPark, settledRunning}, []effect{startDetachedHost}, handingOver, false},
		"a detach fails with no terminal":   {[]cause{detachAsked, settledRunning, layoutTaken, hungUp, handOverFailed, settledStopped, settledStopped}, []effect{startDetachedHost, parkForHangUp}, exiting, true},
		"a hang-up lets work finish":        {[]cause{hungUp, settledRunning, settledRunning}, []effect{parkForHangUp}, draining, false},
		"a hang-up keeps the layout":        {[]cause{hungUp, settledRunning, settledStopped}, []effect{parkForHangUp}, exiting, true},
		"a hang-up replaces a quit":         {[]cause{quitAsked, hungUp, parkFailed, settledRunning}, []effect{parkForQuit, parkForHangUp}, draining, false},
		"a hang-up that is to park at once": {[]cause{hungUpToPark, settledRunning}, []effect{parkForSignal}, exiting, true},
		"a signal ends the waiting":         {[]cause{hungUp, settledRunning, terminated, settledRunning}, []effect{parkForHangUp, parkForSignal}, exiting, true},
	} {
		window, _ := after(newHost, userAttached)
		got, effects := after(window, history.causes...)
		if got.stage != history.stage || got.keepLayout != history.keepLayout || !slices.Equal(effects, history.effects) {
			t.Errorf("%s: ends in %+v after %v, want stage %d, keepLayout %v after %v", name, got, effects, history.stage, history.keepLayout, history.effects)
		}
	}
}

func TestADetachedHostEndsWithItsLastRunningSession(t *testing.T) {
	if s, _ := after(newHost, settledRunning, hungUp, settledRunning); s.stage != detached {
		t.Errorf("with a session running: %+v", s)
	}
	if s, _ := after(newHost, settledStopped); s.stage != exiting || !s.keepLayout {
		t.Errorf("with all stopped: %+v", s)
	}
	if s, _ := after(newHost, layoutTaken, settledStopped); s.stage != exiting || s.keepLayout {
		t.Errorf("restored elsewhere: %+v", s)
	}
}

// reachable returns every state that a host can get into. A user attaches only at the start.
func reachable() []shutdownState {
	window, _ := newHost.step(userAttached)
	states := []shutdownState{newHost, window}
	for i := 0; i < len(states); i++ {
		for _, c := range allCauses[1:] {
			if next, _ := states[i].step(c); !slices.Contains(states, next) {
				states = append(states, next)
			}
		}
	}
	return states
}

func TestWhatHoldsInEveryState(t *testing.T) {
	stopped := slices.Repeat([]cause{settledStopped}, 3)
	seen := map[stage]bool{}
	for _, s := range reachable() {
		seen[s.stage] = true
		if end, _ := after(s, stopped...); end.stage != closed && (s.terminalGone || s.stage != attended) {
			t.Errorf("%+v never ends, although nothing runs", s)
		}
		if end, _ := after(s, terminated, settledRunning, settledRunning); end.stage != closed {
			t.Errorf("%+v outlives a signal", s)
		}
		for _, c := range allCauses {
			next, do := s.step(c)
			if s.in(terminating, exiting, closed) && next.stage < s.stage {
				t.Errorf("cause %d takes %+v back", c, s)
			}
			if (do == closeFiles) != (s.stage != closed && next.stage == closed) {
				t.Errorf("cause %d in %+v: the files must be closed exactly once", c, s)
			}
			if do == startDetachedHost && (c != settledRunning || s.stage == handingOver) {
				t.Errorf("cause %d in %+v starts a needless host", c, s)
			}
		}
	}
	if len(seen) != int(closed)+1 {
		t.Errorf("only these stages are reached: %v", seen)
	}
}
