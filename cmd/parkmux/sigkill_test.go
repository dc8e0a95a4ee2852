package main_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/parkmux/parkmux/cmd/rig/story"
)

var (
	killRounds   = flag.Int("kill-rounds", 8, "rounds of SIGKILL during a park or a wake")
	killSeed     = flag.Uint64("kill-seed", 1, "seed of the moments of those kills")
	parkSessions = flag.Int("park-sessions", 4, "sessions, up to 20, that 20 processes park at once")
)

// Each round kills parkmux, Claude Code or both, at a random point of a park or
// a wake. The one session must still be listed once, with its conversation and draft.
func TestSIGKILLDuringAParkOrAWakeLosesNothing(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	random := rand.New(rand.NewPCG(*killSeed, 0))
	window, live := safetyStart(world)
	const draft = "an unsent draft"
	window.Type(draft)
	window.See("❯ " + draft)

	// The moments are spread over what each step takes on this machine.
	began := time.Now()
	world.MustRun("park", live.ID)
	parkTakes := time.Since(began)
	window.See("Parked.")
	began = time.Now()
	safetyWake(world, window)
	wakeTakes := time.Since(began)

	outcomes := map[string]int{}
	for round := range *killRounds {
		victims := []string{"parkmux", "parkmux", "claude", "both"}[random.IntN(4)]
		step, takes := "park", parkTakes
		if round%2 == 1 {
			step, takes = "wake", wakeTakes
			safetyPark(world, window, live.ID)
			window.Press("enter")
		} else {
			safetyWaitBlockers(world)
			window.Prefix("P")
		}
		time.Sleep(time.Duration(random.Float64() * 1.1 * float64(takes))) // the moment of the kill
		if victims != "claude" {
			_ = window.Terminal.Signal(syscall.SIGKILL)
		}
		if victims != "parkmux" {
			for _, pid := range world.Processes("claude") {
				_ = syscall.Kill(pid, syscall.SIGKILL) // it may just have ended
			}
			// parkmux may be about to start another, or to exit.
			time.Sleep(time.Duration(random.Float64() * float64(parkTakes)))
			_ = window.Terminal.Signal(syscall.SIGKILL)
		}
		window.WaitExit()
		world.WaitProcesses("claude", 0)
		sigkillUnlock(world)

		var sessions []story.Session
		world.Until("the last process to be gone", func() bool {
			sessions = world.List()
			return !slices.ContainsFunc(sessions, func(s story.Session) bool { return s.PID != 0 })
		})
		if len(sessions) != 1 || sessions[0].ID != live.ID {
			t.Fatalf("round %d, after killing %s in a %s: %+v", round, victims, step, sessions)
		}
		outcomes[step+" left it "+sessions[0].State]++
		if stored := world.ReadFile(safetyFile(live.ID, "draft")); stored != draft {
			t.Fatalf("round %d, after killing %s in a %s: the draft is %q", round, victims, step, stored)
		}
		window = world.Open("wake", live.ID)
		safetyAwake(world, window)
		window.See("You said: hello", "❯ "+draft)
	}
	t.Logf("%d rounds, seed %d, park %v, wake %v: %v", *killRounds, *killSeed, parkTakes, wakeTakes, outcomes)

	window.Press("enter")
	if turns := world.WaitTurns(2); len(turns) != 2 || turns[1].Prompt != draft || !strings.Contains(turns[1].Text, "You said: hello") {
		t.Errorf("the model got %d turns, the second being %q", len(turns), turns[1].Prompt)
	}
	world.MustRun("check")
}

// sigkillUnlock spares the next Claude Code ten seconds of waiting for a killed one's lock.
func sigkillUnlock(world *story.World) { _ = syscall.Rmdir(world.Box.Path(".claude.json.lock")) }

func TestTwentyProcessesParkAtOnce(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.Config("[cards]\nenabled = false"))
	const processes = 20
	count := *parkSessions
	for n := range count {
		window := world.Open()
		window.WaitPrompt()
		window.Ask(fmt.Sprint("task ", n))
	}
	live := world.List()
	var parks []*exec.Cmd
	var outputs [processes]strings.Builder
	for n := range processes {
		id := live[n%count].ID
		world.WaitSession(func(s story.Session) bool { return s.ID == id && len(s.Blockers) == 0 })
		park := world.Command(world.Parkmux(), "park", id, "--note", "note of "+id)
		park.Stdout, park.Stderr = &outputs[n], &outputs[n]
		parks = append(parks, park)
	}
	for _, park := range parks {
		if err := park.Start(); err != nil {
			t.Fatal(err)
		}
	}
	for n, park := range parks {
		if err := park.Wait(); err != nil {
			t.Errorf("%v: %v: %s", park, err, &outputs[n])
		}
	}

	parked := map[string]bool{}
	sessions := world.List()
	for _, s := range sessions {
		parked[s.ID] = true
		if s.State != "parked" || s.Note != "note of "+s.ID {
			t.Errorf("session = %+v", s)
		}
	}
	if len(sessions) != count || len(parked) != count || len(world.Processes("claude")) > 0 {
		t.Errorf("%d sessions are listed, %d of them distinct, and %v still run", len(sessions), len(parked), world.Processes("claude"))
	}
}
