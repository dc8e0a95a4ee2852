package main_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/parkmux/parkmux/cmd/rig/story"
)

func TestComingFromCcModPark(t *testing.T) {
	t.Parallel()
	const list, gone = ".local/state/cc-mod-park/parked.json", "0e5d7c1a-0000-4000-8000-000000000001"
	world := story.New(t, story.Config("[cards]\nenabled = false"))
	bare := world.OpenClaude()
	old := memoryAsk(world, bare, "from before")
	bare.Submit("/exit")
	bare.WaitExit()
	entry := func(id, title string) string {
		return fmt.Sprintf(`{"id":%q,"dir":%q,"title":%q,"parkedAt":%d,"repoRoot":null,"goal":"Ship mods","effort":null}`,
			id, world.Dir, title, time.Now().UnixMilli())
	}
	parked := "[" + entry(old.ID, "Old work") + "," + entry(gone, "Stale work") + "]"
	world.WriteFile(list, parked)

	window := world.Open()
	window.See("Welcome back", "2 parked sessions", "○ Old work", "○ Stale work")
	world.MustRun("forget", "Stale work")
	window.Click("1 parked session")
	window.See("You said: from before", "Goal: Ship mods")
	world.WaitSession(func(s story.Session) bool { return s.ID == old.ID && s.State == "idle" })
	window.Submit("/park again")
	world.WaitSession(func(s story.Session) bool { return s.State == "parked" && s.Note == "again" })
	world.MustRun("forget", old.ID)
	if world.ReadFile(list) != parked || len(world.API.Turns()) != 1 {
		t.Errorf("the list was changed, or /park reached the model")
	}

	world.WriteFile(list, parked+"\n")
	if sessions := world.List(); len(sessions) > 0 {
		t.Errorf("these came back: %+v", sessions)
	}
}
