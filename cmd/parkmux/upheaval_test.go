package main_test

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/parkmux/parkmux/cmd/rig/api"
	"github.com/parkmux/parkmux/cmd/rig/story"
)

var (
	monkeyFor  = flag.Duration("monkey-for", time.Minute, "how long the monkey on the real Claude Code goes on")
	monkeySeed = flag.Uint64("monkey-seed", 1, "the seed of its first world; each further one has the next")
)

// upheaval is a monkey that does to real sessions all that can happen to them, and keeps account of what they were given.
type upheaval struct {
	*rand.Rand
	t     *testing.T
	world *story.World
	// serial makes every word that is typed unique.
	serial int
	tally  map[string]int
}

// ledger is what one session must have.
type ledger struct {
	id      string
	window  *story.Window
	prompts []string
	draft   string
}

func TestLongEveryTurnAndDraftOutlivesParksKillsHangUpsAndHandOvers(t *testing.T) {
	if t.Parallel(); !*long {
		t.Skip("make test-long tells this one")
	}
	tally := map[string]int{}
	for seed, end := *monkeySeed, time.Now().Add(*monkeyFor); time.Now().Before(end) && !t.Failed(); seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			world := story.New(t, story.Size(200, 40), story.MCP("store", story.Hog{MB: 1, Stubborn: true}),
				story.Settings(`{"permissions":{"allow":["Bash"]}}`))
			u := upheaval{Rand: rand.New(rand.NewPCG(seed, 0)), t: t, world: world, tally: tally}
			sessions := []*ledger{u.begin(), u.begin()}
			for range 25 {
				u.step(sessions[u.IntN(len(sessions))])
			}
			u.settleAccounts(sessions)
		})
	}
	t.Log(tally)
}

func (u *upheaval) word() string {
	u.serial++
	return fmt.Sprintf("w%d.", u.serial)
}

func (u *upheaval) begin() *ledger {
	l := &ledger{window: u.world.Open()}
	l.window.WaitPrompt()
	u.send(l)
	l.id = wakingLastTurn(u.world).SessionID
	u.await(l, "idle")
	return l
}

// await waits until the session is in a state. Idle means that nothing would stop a park.
func (u *upheaval) await(l *ledger, state string) story.Session {
	return u.world.WaitSession(func(s story.Session) bool {
		return s.ID == l.id && (s.State == state || state == "idle" && s.State == "done") && (state != "idle" || len(s.Blockers) == 0)
	})
}

func (u *upheaval) typeMore(l *ledger) {
	word := u.word()
	l.draft += word
	l.window.Type(word)
	l.window.See("❯ " + l.draft)
}

// enter sends the draft, with one more word.
func (u *upheaval) enter(l *ledger) string {
	u.typeMore(l)
	l.window.Press("enter")
	prompt := l.draft
	l.prompts, l.draft = append(l.prompts, prompt), ""
	return prompt
}

func (u *upheaval) send(l *ledger) { l.window.See("You said: " + u.enter(l)) }

// beginTurn starts one that lasts until it is released.
func (u *upheaval) beginTurn(l *ledger) (release func()) {
	gate, prompt := api.NewGate(), fmt.Sprintf("%sw%d.", l.draft, u.serial+1)
	u.world.API.Handle(func(r api.Request) (api.Reply, bool) {
		return api.Say("You said: " + prompt).HeldBy(gate), r.Kind == api.Turn && r.Prompt == prompt
	})
	u.enter(l)
	u.world.WaitHeld(gate)
	return gate.Release
}

// reopen brings the session to a new window.
func (u *upheaval) reopen(l *ledger) {
	sigkillUnlock(u.world)
	l.window = u.world.Open("wake", "--force", l.id)
	u.world.WaitSession(func(s story.Session) bool { return s.ID == l.id && s.PID != 0 && !s.Detached })
	l.window.SeeNo("Waking")
	l.window.WaitPrompt()
}

// kill sends SIGKILL once the draft and the last turn are on disk, which they are within milliseconds of showing.
func (u *upheaval) kill(l *ledger, host, claude bool) {
	live := u.await(l, "idle")
	u.world.Until("the draft and the last turn to be on disk", func() bool {
		draft, _ := os.ReadFile(u.world.Box.Path(safetyFile(l.id, "draft")))
		record := safetyRecord(u.t, u.world, l.id)
		turns, _ := os.ReadFile(record.Transcript)
		return string(draft) == l.draft && record.PID == live.PID && bytes.Contains(turns, []byte("You said: "+l.prompts[len(l.prompts)-1]))
	})
	if claude {
		signalClaude(u.t, live, syscall.SIGKILL)
	}
	if host {
		_ = l.window.Terminal.Signal(syscall.SIGKILL) // it may have ended with its session
	}
	l.window.WaitExit()
	u.world.WaitGone(live.PID)
	u.reopen(l)
}

func (u *upheaval) step(l *ledger) {
	steps := []struct {
		name string
		do   func()
	}{
		{"turn", func() { u.send(l) }},
		{"typing", func() { u.typeMore(l) }},
		{"park, then typing", func() {
			l.window.Prefix("P")
			u.await(l, "parked")
			u.typeMore(l)
		}},
		{"park by command, then a prompt", func() {
			safetyPark(u.world, l.window, l.id)
			u.send(l)
		}},
		{"typing through a park", func() {
			before := u.await(l, "idle")
			l.window.Prefix("P")
			u.typeMore(l) // this goes into the draft that is parked, or wakes it again
			u.world.WaitGone(before.PID)
			u.typeMore(l)
		}},
		{"kill of Claude Code", func() { u.kill(l, false, true) }},
		{"kill of parkmux", func() { u.kill(l, true, false) }},
		{"kill of both", func() { u.kill(l, true, true) }},
		{"hang-up", func() {
			l.window.Terminal.HangUp()
			u.await(l, "parked")
			u.reopen(l)
		}},
		{"hang-up in a turn", func() {
			release := u.beginTurn(l)
			u.typeMore(l)
			l.window.Terminal.HangUp()
			u.world.WaitSession(func(s story.Session) bool { return s.ID == l.id && s.Detached })
			release()
			u.await(l, "parked")
			u.reopen(l)
		}},
		{"hand-over in a turn", func() {
			release, old := u.beginTurn(l), l.window
			u.reopen(l)
			old.WaitExit()
			release()
		}},
		{"detach", func() {
			l.window.Prefix("d")
			l.window.WaitExit()
			u.reopen(l)
		}},
	}
	step := steps[u.IntN(len(steps))]
	if len(l.draft) > 100 { // it is to stay on one row
		step = steps[0]
	}
	u.t.Log(l.id[:7], step.name)
	u.tally[step.name]++
	step.do()
	u.await(l, "idle")
	l.window.See(strings.TrimSpace("❯ " + l.draft))
}

// settleAccounts checks that the model was given each prompt once, in its own conversation and in order, and that all then ends.
func (u *upheaval) settleAccounts(sessions []*ledger) {
	for _, l := range sessions {
		u.send(l)
		var prompts, replies []string
		for _, turn := range u.world.API.Turns() {
			if turn.SessionID == l.id {
				prompts, replies = append(prompts, turn.Prompt), regexp.MustCompile(`You said: \S+`).FindAllString(turn.Text, -1)
			}
		}
		if earlier := l.prompts[:len(l.prompts)-1]; !slices.Equal(prompts, l.prompts) || strings.Join(replies, "") != "You said: "+strings.Join(earlier, "You said: ") {
			u.t.Errorf("the prompts were %q; the model got %q, last after %q", l.prompts, prompts, replies)
		}
		u.tally["prompts in all"] += len(l.prompts)
		l.window.Terminal.HangUp()
	}
	u.world.Until("every process to end", func() bool {
		left, err := u.world.Box.Processes()
		return err == nil && len(left) == 0
	})
	if list := u.world.List(); len(list) != len(sessions) {
		u.t.Errorf("the list is %+v", list)
	}
}
