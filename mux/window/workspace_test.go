package window

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/parkmux/parkmux/mux/host"
	"github.com/parkmux/parkmux/mux/layout"
)

func TestRestoredTabsHoldExactlyThePanesThatCameBack(t *testing.T) {
	split := newTab("b")
	if err := split.Tree.Split("b", "c", layout.SideBySide); err != nil {
		t.Fatal(err)
	}
	split.Focus, split.Zoomed = "c", true
	saved, err := json.Marshal([]*tab{newTab("a"), nil, split, newTab("a")})
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		tabs string
		keys []layout.PaneID
		want string
	}{
		{string(saved), []layout.PaneID{"a", "b", "c"}, "[a] a false; [b c] c true; active 1"},
		{string(saved), []layout.PaneID{"b"}, "[b] b false; active 0"},
		{string(saved), []layout.PaneID{"new", "a"}, "[a] a false; [new] new false; active 0"},
		{`"damaged"`, []layout.PaneID{"a", "b"}, "[a] a false; [b] b false; active 0"},
		{string(saved), nil, "active 0"},
	} {
		tabs, active := restoreTabs(host.Placement{Tabs: []byte(test.tabs), Active: 2}, test.keys)
		got := ""
		for _, tab := range tabs {
			got += fmt.Sprintf("%v %v %v; ", tab.Tree.Panes(), tab.Focus, tab.Zoomed)
		}
		if got += fmt.Sprint("active ", active); got != test.want {
			t.Errorf("with %v: %s, want %s", test.keys, got, test.want)
		}
	}
}
