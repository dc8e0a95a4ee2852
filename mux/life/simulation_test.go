package life_test

import (
	"flag"
	"fmt"
	"runtime"
	"testing"
)

var (
	histories = flag.Uint64("histories", 10_000, "how many histories to simulate")
	steps     = flag.Int("steps", 150, "how many things happen in each history")
	replay    = flag.Uint64("seed", 0, "the one history to simulate, with its log")
)

func TestTheInvariantsHoldInEveryHistory(t *testing.T) {
	if *replay != 0 {
		broken, log := play(*replay, *steps, true)
		if t.Log("\n" + log); broken != "" {
			t.Fatal(broken)
		}
		return
	}
	shards := uint64(runtime.GOMAXPROCS(0))
	for shard := range shards {
		t.Run(fmt.Sprint("shard ", shard), func(t *testing.T) {
			t.Parallel()
			for seed := shard + 1; seed <= *histories; seed += shards {
				if broken, _ := play(seed, *steps, false); broken != "" {
					t.Fatalf("%s\nTo replay it: go test ./mux/life -run Invariants -steps %d -seed %d", broken, *steps, seed)
				}
			}
		})
	}
}

func TestAHistoryReplaysFromItsSeed(t *testing.T) {
	for seed := range uint64(50) {
		_, first := play(seed, *steps, true)
		if _, second := play(seed, *steps, true); first != second || first == "" {
			t.Fatalf("history %d went two ways", seed)
		}
	}
}
