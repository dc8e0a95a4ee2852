package main_test

import (
	"strings"
	"testing"

	"github.com/parkmux/parkmux/cmd/rig/sandbox"
	"github.com/parkmux/parkmux/cmd/rig/story"
)

func TestLanguageFollowsClaudeCodeThenTheLocale(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.Language("zh-CN"))
	speaks := func(world *story.World, want string) {
		t.Helper()
		if out := world.MustRun("ls"); !strings.Contains(out, want) {
			t.Errorf("ls printed %q, want %q", out, want)
		}
	}
	speaks(world, "目前沒有工作階段")
	speaks(world.With("LC_MESSAGES=fr_FR.UTF-8"), "no sessions")
	speaks(world.With("LC_MESSAGES=fr_FR.UTF-8", "LC_ALL=zh_HK"), "目前沒有工作階段")
	world.WriteFile(sandbox.ClaudeSettings, `{"language":"german"}`)
	speaks(world, "no sessions")
	world.WriteFile(sandbox.ParkmuxConfig, `language = "zh-TW"`)
	speaks(world, "目前沒有工作階段")
}

func TestParkAndWakeInChinese(t *testing.T) {
	t.Parallel()
	world := story.New(t, story.Settings(`{"language":"繁體中文"}`))
	window := world.Open()
	memoryAsk(world, window, "修正重試")
	window.See("執行中", "可用記憶體", "說明")
	window.Submit("/park 檢查逾時")
	window.See("已停放，釋放了", "○ 檢查逾時")
	cardsWait(world)
	if parked := world.List()[0]; parked.State != "parked" || !strings.Contains(world.MustRun("ls"), "已停放") {
		t.Errorf("the table is to be translated, and the JSON not: %+v", parked)
	}

	other := world.Open()
	other.See("剛剛儲存", "進行中：Fixing", "1 個已停放的工作階段")
	other.Click("恢復")
	other.See("You said: 修正重試", "↩ 備註：檢查逾時")
}
