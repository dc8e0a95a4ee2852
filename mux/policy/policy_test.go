package policy

import (
	"encoding/json"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

const mb = 1 << 20

var (
	now      = time.Date(2026, 8, 1, 12, 0, 0, 0, time.UTC)
	defaults = Rules{IdleAfter: time.Hour, HeavyAbove: 150 * mb, LowMemory: Threshold{Share: 0.1}, PressureIdleAfter: 5 * time.Minute}
)

func idle(id string, size uint64, since time.Duration) Facts {
	at := now.Add(-since)
	return Facts{ID: id, State: Idle, LastUsed: at, LastTurn: at, MemoryKnown: true, Bytes: size * mb, Frees: size * mb}
}

func ids(facts []Facts) string {
	var names []string
	for _, f := range facts {
		names = append(names, f.ID)
	}
	return strings.Join(names, " ")
}

func TestBlockers(t *testing.T) {
	everything := Facts{Background: true, Scheduled: true, Remote: true, UnsavableDraft: true, Pinned: true, Unsaved: true}
	for _, c := range []struct {
		facts       Facts
		all, byHand string
	}{
		{Facts{}, `["unknown"]`, `["unknown"]`},
		{Facts{State: 99}, `["unknown"]`, `["unknown"]`},
		{Facts{State: Idle}, `[]`, `[]`},
		{Facts{State: Done, Pinned: true}, `["pinned"]`, `[]`},
		{Facts{State: Working}, `["working"]`, `["working"]`},
		{Facts{State: Blocked}, `["blocked"]`, `["blocked"]`},
		{Facts{State: Parked, Pinned: true}, `[]`, `[]`},
		{Facts{State: Interrupted, Background: true}, `[]`, `[]`},
		{everything, `["background","scheduled","remote","draft","pinned","unsaved","unknown"]`, `["background","scheduled","remote","draft","unsaved","unknown"]`},
	} {
		blockers := Blockers(c.facts)
		byHand, _ := json.Marshal(ByHand(blockers))
		all, _ := json.Marshal(blockers)
		if string(all) != c.all || string(byHand) != c.byHand {
			t.Errorf("%+v: got %s, by hand %s", c.facts, all, byHand)
		}
	}
}

func TestStatesAreWords(t *testing.T) {
	states := []State{Unknown, Working, Blocked, Done, Idle, Parked, Interrupted}
	text, _ := json.Marshal(states)
	if string(text) != `["unknown","working","blocked","done","idle","parked","interrupted"]` {
		t.Errorf("got %s", text)
	}
	var back []State
	if err := json.Unmarshal([]byte(strings.Replace(string(text), "unknown", "novel", 1)), &back); err != nil || !slices.Equal(back, states) {
		t.Errorf("got %v, %v", back, err)
	}
}

func TestIdleFor(t *testing.T) {
	hourAgo, dayAgo := now.Add(-time.Hour), now.AddDate(0, 0, -1)
	for _, c := range []struct {
		facts Facts
		want  time.Duration
	}{
		{Facts{State: Idle, LastUsed: dayAgo, LastTurn: hourAgo}, time.Hour},
		{Facts{State: Done, LastUsed: hourAgo, LastTurn: dayAgo}, time.Hour},
		{Facts{State: Parked, LastUsed: hourAgo}, time.Hour},
		{Facts{State: Working, LastUsed: dayAgo}, 0},
		{Facts{LastUsed: dayAgo}, 0},
		{Facts{State: Idle}, 0},
		{Facts{State: Idle, LastUsed: now.Add(time.Hour)}, 0},
	} {
		if got := c.facts.IdleFor(now); got != c.want {
			t.Errorf("%+v: idle for %v, want %v", c.facts, got, c.want)
		}
	}
}

func TestSuggestedRanksByCacheMemoryAndAge(t *testing.T) {
	unmeasured, untimed := idle("unmeasured", 0, 9*time.Hour), Facts{ID: "untimed", State: Idle, MemoryKnown: true, Bytes: 900 * mb}
	unmeasured.MemoryKnown = false
	facts := []Facts{
		idle("warm", 4000, 10*time.Minute), idle("fresh", 4000, time.Minute), idle("light", 100, 2*time.Hour), unmeasured, untimed,
		idle("young", 310, time.Hour), idle("old", 300, 24*time.Hour), idle("huge", 2000, time.Hour),
	}
	if got := ids(Suggested(facts, defaults, now, false)); got != "huge old young" {
		t.Errorf("at ease: %s", got)
	}
	if got := ids(Suggested(facts, defaults, now, true)); got != "huge old young light unmeasured warm" {
		t.Errorf("under pressure: %s", got)
	}
}

func TestRelievePrefersTheBetterOfEqualSets(t *testing.T) {
	facts := []Facts{idle("warm", 900, 10*time.Minute), idle("a", 500, 2*time.Hour), idle("b", 200, 2*time.Hour)}
	for need, want := range map[uint64]string{400: "a", 600: "warm", 1000: "a warm", 1500: "a b warm", 9000: "a b warm"} {
		if got := ids(Relieve(facts, defaults, Pressure{Cause: LowMemory, Need: need * mb}, now)); got != want {
			t.Errorf("to free %d MB: %s, want %s", need, got, want)
		}
	}
	if got := Relieve(facts, defaults, Pressure{}, now); got != nil {
		t.Errorf("with no pressure: %v", got)
	}
}

func randomFacts(r *rand.Rand) []Facts {
	rarely := func() bool { return r.IntN(25) == 0 }
	facts := make([]Facts, r.IntN(12))
	for i := range facts {
		f := idle(strconv.Itoa(i), r.Uint64N(10)*100, time.Duration(r.IntN(150))*time.Minute)
		if r.IntN(4) == 0 {
			f.State = State(r.IntN(len(stateWords)))
		}
		f.Background, f.Scheduled, f.Remote, f.UnsavableDraft = rarely(), rarely(), rarely(), rarely()
		f.Pinned, f.Unsaved, f.Outside, f.InView, f.MemoryKnown = rarely(), rarely(), rarely(), r.IntN(4) == 0, !rarely()
		facts[i] = f
	}
	return facts
}

func TestNothingAutomaticOverridesAGuard(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		facts, rules := randomFacts(r), defaults
		rules.Mode = Mode(r.IntN(3))
		pressure := Pressure{Cause: Stalls, Need: r.Uint64N(3000 * mb)}
		unattended := Unattended(facts, rules, pressure, now)
		chosen := append(Relieve(facts, rules, pressure, now), unattended...)
		if slices.ContainsFunc(unattended, func(f Facts) bool { return f.InView }) || rules.Mode != Auto && len(unattended) > 0 {
			t.Fatalf("mode %d chose %+v", rules.Mode, chosen)
		}
		for _, f := range slices.Concat(chosen, Suggested(facts, rules, now, false), Suggested(facts, rules, now, true)) {
			if rules.Mode == Off || f.Outside || f.State.Stopped() || len(Blockers(f)) > 0 || now.Sub(f.LastUsed) < 5*time.Minute {
				t.Fatalf("mode %d chose %+v", rules.Mode, f)
			}
		}
	}
}

func TestRelieveMatchesAnExhaustiveSearch(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		facts, need := randomFacts(r), (1+r.Uint64N(30))*100*mb
		eligible := Suggested(facts, defaults, now, true)
		fewest := len(eligible)
		for set := range uint(1) << len(eligible) {
			var sum uint64
			for i, f := range eligible {
				sum += uint64(set>>i&1) * f.knownFrees()
			}
			if sum >= need {
				fewest = min(fewest, bits.OnesCount(set))
			}
		}
		got := Relieve(facts, defaults, Pressure{Cause: LowMemory, Need: need}, now)
		if len(got) != fewest || Frees(got) < min(need, Frees(eligible)) {
			t.Fatalf("to free %d from %+v: chose %s, want %d", need, eligible, ids(got), fewest)
		}
	}
}
