package cards

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/parkmux/parkmux/cmd/rig/api"
	"github.com/parkmux/parkmux/cmd/rig/story"
	"github.com/parkmux/parkmux/hooks/sidecall"
	"github.com/parkmux/parkmux/store"
)

const workerVariable = "CARDS_TEST_WORKER"

// TestMain lets the test binary stand in for a parkmux that has just started.
func TestMain(m *testing.M) {
	if dir := os.Getenv(workerVariable); dir != "" {
		st, _ := store.Open(dir)
		claude, _ := exec.LookPath("claude")
		New(st, Options{Claude: claude, Env: os.Environ(), Cards: true}).Start()
		time.Sleep(time.Minute) // Until it is killed.
		return
	}
	m.Run()
}

type fixture struct {
	*story.World
	t     *testing.T
	store *store.Store
}

func setUp(t *testing.T) fixture {
	t.Parallel()
	world := story.New(t)
	st, err := store.Open(world.Box.Path("state"))
	if err != nil {
		t.Fatal(err)
	}
	return fixture{world, t, st}
}

func (f fixture) service(edits ...func(*Options)) *Service {
	options := Options{Claude: filepath.Join(f.Box.Bin, "claude"), Env: f.Box.Env(), Cards: true, Naming: true}
	for _, edit := range edits {
		edit(&options)
	}
	s := New(f.store, options)
	f.t.Cleanup(s.Close)
	return s
}

func sessionID(n int) store.ID { return store.ID(fmt.Sprintf("%08d-1111-4111-8111-111111111111", n)) }

// turn makes session n's transcript end in a turn with that prompt.
func (f fixture) turn(n int, prompt string) Job {
	job := Job{ID: sessionID(n), Dir: f.Dir, RepoRoot: f.Dir}
	job.Transcript = f.Box.Path(".claude/projects/p/" + string(job.ID) + ".jsonl")
	f.WriteFile(job.Transcript, fmt.Sprintf(`{"type":"user","message":{"content":%[1]q},"permissionMode":"plan"}
{"type":"assistant","uuid":%[1]q,"message":{"content":[{"type":"text","text":"Done."}]}}
`, prompt))
	return job
}

// holdCalls keeps side calls waiting until the gate is released.
func (f fixture) holdCalls() *api.Gate {
	gate := api.NewGate()
	f.API.OnSideCall("doing", api.Structured(api.Fields{"doing": "d", "next": "n", "open": "o", "left_off": "l", "next_step": "s"}).HeldBy(gate))
	return gate
}

func (f fixture) expectCalls(want int) {
	f.t.Helper()
	if got := len(f.API.SideCalls()); got != want {
		f.t.Errorf("%d calls, want %d", got, want)
	}
}

func (f fixture) queued() int {
	jobs, _ := f.store.Jobs()
	return len(jobs)
}

func (f fixture) awaitNoJobs() {
	f.Until("the jobs to be done", func() bool { return f.queued() == 0 })
}

// later returns a callback, and a function that waits for what it is given.
func later[T any](f fixture) (done func(T), wait func() T) {
	var got atomic.Pointer[T]
	return func(value T) { got.Store(&value) }, func() T {
		f.Until("a result", func() bool { return got.Load() != nil })
		return *got.Load()
	}
}

func (f fixture) request(s *Service, job Job) Result {
	done, wait := later[Result](f)
	s.Request(job, done)
	return wait()
}

func (f fixture) name(s *Service, job Job) string {
	done, wait := later[string](f)
	s.Name(job, done)
	return wait()
}

func TestOnlyANewTurnMakesACall(t *testing.T) {
	f := setUp(t)
	s := f.service()
	job := Job{ID: sessionID(1), Dir: f.Dir}
	if got := f.request(s, job); !errors.Is(got.Err, ErrNoTurn) {
		t.Errorf("before any turn: %+v", got)
	}
	f.RunCommand(f.Command("claude", "-p", "--session-id", string(job.ID), "fix the retry path"))
	first, again := f.request(s, job), f.request(s, job)
	if !first.New || first.Card.Doing != api.SampleText("doing") || again.New || again.Card.Turn != first.Card.Turn {
		t.Errorf("got %+v, then %+v", first, again)
	}
	f.expectCalls(1)
	f.RunCommand(f.Command("claude", "-p", "--resume", string(job.ID), "go on"))
	if got := f.request(s, job); !got.New || f.queued() != 0 {
		t.Errorf("after another turn: %+v", got)
	}
}

func TestAFailureIsStoredOnceAndClearedByASuccess(t *testing.T) {
	f := setUp(t)
	s := f.service()
	f.API.OnSideCall("doing", api.Fail(401, "expired"))
	job := f.turn(1, "fix it")
	card := f.request(s, job).Card
	prefs, _ := f.store.Prefs()
	if card.Fallback != string(sidecall.LoggedOut) || card.Left != "fix it" || prefs.ModelFailure != card.Fallback || f.queued() != 0 {
		t.Errorf("got %+v and %+v", card, prefs)
	}
	before := len(f.API.SideCalls())
	f.request(s, job)
	f.expectCalls(before)

	name := f.name(s, job)
	if prefs, _ := f.store.Prefs(); name != "retry-path" || prefs.ModelFailure != "" {
		t.Errorf("got %q and %+v", name, prefs)
	}
}

func TestTurnedOffItMakesNoCall(t *testing.T) {
	f := setUp(t)
	job := f.turn(1, "hi")
	if err := f.service().Enqueue(f.turn(2, "hi")); err != nil {
		t.Fatal(err)
	}
	s := f.service(func(o *Options) { o.Cards, o.Naming = false, false })
	s.Start()
	if !errors.Is(f.request(s, job).Err, ErrOff) || s.Enqueue(job) != nil || f.name(s, job) != "" || f.queued() != 1 {
		t.Error("something was done")
	}
	f.expectCalls(0)
}

func TestPressurePutsOffAllButSave(t *testing.T) {
	f := setUp(t)
	s := f.service()
	s.SetPressure(true)
	s.Request(f.turn(1, "idle"), nil)
	save := f.turn(2, "save")
	save.Explicit = true
	if got := f.request(s, save); !got.New || f.queued() != 1 {
		t.Errorf("got %+v with %d queued", got, f.queued())
	}
	f.expectCalls(1)
	s.SetPressure(false)
	f.awaitNoJobs()
	f.expectCalls(2)
}

func TestAJobWaitsForItsOwnEndpoint(t *testing.T) {
	f := setUp(t)
	s := f.service()
	job := f.turn(1, "hi")
	job.Endpoint = "bedrock eu-west-1"
	if got := f.request(s, job); !errors.Is(got.Err, ErrElsewhere) || f.name(s, job) != "" {
		t.Errorf("got %+v", got)
	}
	s.Start()
	f.request(s, f.turn(2, "comes after"))
	f.expectCalls(1)
	if f.queued() != 1 {
		t.Error("the job is gone")
	}
}

func TestForgettingDuringACallLeavesNoCard(t *testing.T) {
	f := setUp(t)
	s, gate, job := f.service(), f.holdCalls(), f.turn(1, "hi")
	done, wait := later[Result](f)
	s.Request(job, done)
	f.WaitHeld(gate)
	if err := f.store.Forget(job.ID); err != nil {
		t.Fatal(err)
	}
	gate.Release()
	got := wait()
	if _, err := f.store.Card(job.ID); !errors.Is(got.Err, ErrForgotten) || err == nil {
		t.Errorf("got %+v", got)
	}
}

func TestCloseEndsTheCallAndLeavesTheJobs(t *testing.T) {
	f := setUp(t)
	s, gate := f.service(), f.holdCalls()
	s.Request(f.turn(1, "under way"), nil)
	f.WaitHeld(gate)
	s.Request(f.turn(2, "just asked"), nil)
	s.Close()
	if f.queued() != 2 {
		t.Errorf("%d jobs are queued", f.queued())
	}
	f.WaitProcesses("claude", 0)
	if prefs, _ := f.store.Prefs(); prefs.ModelFailure != "" || f.queued() != 2 {
		t.Errorf("closing counted as a failure: %+v", prefs)
	}
}

func TestQueuedJobsAreDoneOnceThoughAProcessDies(t *testing.T) {
	f := setUp(t)
	for n := range 3 {
		if err := f.service().Enqueue(f.turn(n, "hi")); err != nil {
			t.Fatal(err)
		}
	}
	start := func() (kill func()) {
		self, _ := os.Executable()
		cmd := f.With(workerVariable + "=" + f.store.Dir()).Command(self)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		kill = func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
		t.Cleanup(kill)
		return kill
	}
	gate := f.holdCalls()
	kill := start()
	f.WaitHeld(gate)
	start()
	start()
	kill()
	gate.Release()
	f.awaitNoJobs()
	if cards, _ := f.store.Cards(store.Place{Dir: f.Dir}); len(cards) != 3 {
		t.Errorf("%d cards", len(cards))
	}
	f.expectCalls(3 + 1) // The one whose answer was lost is made again.
}

func TestAJobOutlivesItsFolderAndTranscript(t *testing.T) {
	f := setUp(t)
	job := f.turn(1, "hi")
	job.Dir, job.RepoRoot = f.Box.Path("gone"), ""
	lease, err := f.store.Acquire(job.ID)
	if err != nil {
		t.Fatal(err)
	}
	defer lease.Close()
	r := store.Record{ID: job.ID, Dir: job.Dir, Transcript: job.Transcript}
	if err := errors.Join(lease.Save(r), lease.KeepTranscript(r), os.Remove(job.Transcript)); err != nil {
		t.Fatal(err)
	}
	if got := f.request(f.service(), JobFor(r)); !got.New || got.Card.Fallback != "" {
		t.Errorf("got %+v", got)
	}
}
