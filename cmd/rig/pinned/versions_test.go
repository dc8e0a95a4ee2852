package pinned_test

import (
	"testing"

	"github.com/parkmux/parkmux/cmd/rig/pinned"
	"github.com/parkmux/parkmux/hooks/launch"
)

func TestCheckNamesThePinnedReleases(t *testing.T) {
	if pinned.Current != launch.NewestTested || pinned.Older != launch.OldestTested {
		t.Errorf("the tests run on %s and %s, but parkmux check names %s and %s",
			pinned.Older, pinned.Current, launch.OldestTested, launch.NewestTested)
	}
}
