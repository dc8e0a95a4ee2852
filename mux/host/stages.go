package host

import "slices"

// stage is how far a host is on its way to exiting.
type stage uint8

const (
	attended    stage = iota // a window shows the sessions
	detached                 // no window ever has; it ends with its last running session
	quitting                 // parking what can be parked; the rest is then detached
	quittingNow              // parking everything, at the user's wish
	settling                 // a detach waits for parks under way, which cannot move
	handingOver              // a detached host is taking the sessions
	hangingUp                // the terminal has gone; parking what can be parked
	draining                 // the rest parks as each finishes its work
	terminating              // parking everything, at a signal; nothing takes that back
	exiting                  // waiting for the sessions' last writes
	closed                   // the host's own last writes are queued
)

// cause is something that moves a shutdown on.
type cause uint8

const (
	userAttached cause = iota
	quitAsked
	quitNowAsked
	detachAsked
	hungUp
	hungUpToPark // with park.on_hangup = "park"
	terminated
	parkFailed // for a reason that waiting will not cure
	handOverFailed
	layoutTaken // another process has restored this one's window
	lastPaneInterrupted
	// One of these comes after each turn of the loop that leaves no work under way.
	settledRunning // some session runs
	settledStopped // all are stopped
	settledEmpty   // there are none
)

// effect is what a step asks to have done.
type effect uint8

const (
	nothing effect = iota
	parkForQuit
	parkForQuitNow
	parkForHangUp
	parkForSignal
	startDetachedHost
	announceParked
	closeFiles
)

// shutdownState is the whole of a shutdown, with no I/O.
type shutdownState struct {
	stage        stage
	terminalGone bool
	layoutTaken  bool
	// keepLayout is decided on the way to exiting.
	keepLayout bool
}

func (s shutdownState) in(stages ...stage) bool { return slices.Contains(stages, s.stage) }

// step returns the state after a cause, and what is to be done about it.
func (s shutdownState) step(c cause) (shutdownState, effect) {
	to := func(next stage, do effect) (shutdownState, effect) {
		s.stage = next
		return s, do
	}
	settled := c == settledRunning || c == settledStopped || c == settledEmpty
	hangUp := c == hungUp || c == hungUpToPark
	s.terminalGone = s.terminalGone || hangUp
	s.layoutTaken = s.layoutTaken || c == layoutTaken
	switch {
	case s.stage == exiting && settled:
		return to(closed, closeFiles)
	case s.in(exiting, closed):
	case settled:
		return s.settle(c)
	case c == lastPaneInterrupted:
		return s.exit(true), nothing
	case s.stage == terminating:
	case c == terminated:
		return to(terminating, parkForSignal)

	case c == userAttached && s.stage == detached:
		return to(attended, nothing)
	case c == quitAsked && s.in(attended, quitting):
		return to(quitting, parkForQuit)
	case c == quitNowAsked && !s.terminalGone && s.stage != detached:
		return to(quittingNow, parkForQuitNow)
	case c == parkFailed && s.in(quitting, quittingNow):
		return to(attended, nothing)
	case c == detachAsked && s.in(attended, quitting, quittingNow):
		return to(settling, nothing)
	case c == handOverFailed && s.stage == handingOver:
		if s.layoutTaken = false; s.terminalGone {
			return to(hangingUp, parkForHangUp)
		}
		return to(attended, nothing)

	case !hangUp || !s.in(attended, quitting, quittingNow): // a detach goes on without the terminal
	case c == hungUpToPark:
		return to(terminating, parkForSignal)
	default:
		return to(hangingUp, parkForHangUp)
	}
	return s, nothing
}

// settle is step for when no work is under way.
func (s shutdownState) settle(c cause) (shutdownState, effect) {
	switch running := c == settledRunning; {
	case s.stage == terminating:
		return s.exit(true), nothing
	case s.stage == quittingNow, s.in(quitting, settling) && !running:
		return s.exit(true), announceParked
	case s.stage == quitting:
		s.stage = settling
	case s.stage == settling:
		s.stage = handingOver
		return s, startDetachedHost
	case s.stage == hangingUp:
		s.stage = draining
	case c == settledEmpty:
		return s.exit(false), nothing
	case s.stage != attended && !running:
		return s.exit(!s.layoutTaken), nothing
	}
	return s, nothing
}

func (s shutdownState) exit(keepLayout bool) shutdownState {
	s.stage, s.keepLayout = exiting, keepLayout
	return s
}
