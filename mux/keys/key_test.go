package keys

import (
	"errors"
	"slices"
	"testing"

	"github.com/gdamore/tcell/v2"
)

func key(t *testing.T, name string) Key {
	t.Helper()
	k, err := ParseKey(name)
	if err != nil {
		t.Fatal(err)
	}
	return k
}

func TestParseKey(t *testing.T) {
	for text, want := range map[string]string{
		`CTRL+\`: `Ctrl+\`, "Ctrl+B": "Ctrl+B", "C-b": "Ctrl+B", " ctrl + b ": "Ctrl+B", "P": "P", "shift+p": "P", "p": "p",
		"shift+alt+P": "Alt+Shift+P", "+": "+", "-": "-", "ctrl++": "Ctrl++", "alt+-": "Alt+-", " ": "Space",
		"PageDown": "PgDn", "shift+TAB": "Shift+Tab", "f12": "F12", "f": "f", "ж": "ж",
	} {
		k := key(t, text)
		if k.String() != want || key(t, want) != k {
			t.Errorf("%q is shown as %q, want %q", text, k, want)
		}
	}
	for _, text := range []string{"", "ctrl+", "ctl+a", "ab", "f0", "f36", "shift+/", "\x1b", "\xff"} {
		if _, err := ParseKey(text); !errors.As(err, new(*ParseError)) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestIs(t *testing.T) {
	for name, c := range map[string]struct{ yes, no []string }{
		`ctrl+\`: {
			yes: []string{
				"\x1c", "\x1b[27;5;92~", "\x1b[92;5u", "\x1b[92;69u", "\x1b[92;133u", "\x1b[92;197:2u",
				"\x1b[1105::92;5u", "\x1b[35::92;5u", "\x1b[165:92;6u", "\x1b[27;6;92~",
			},
			no: []string{`\`, "\x1b[92;5:3u", "\x1b[92;7u", "\x1b[92:124;6u", "\x1b[92;6u", "\x1b\x1c"},
		},
		"P": {
			yes: []string{"P", "\x1b[112;2u", "\x1b[112:80;2u", "\x1b[112;66u", "\x1b[27;2;80~", "\x1b[1079:1047:112;2u"},
			no:  []string{"p", "\x1b[112;65u", "\x1b[1079::112u"},
		},
		"c":      {yes: []string{"\x1b[99u", "\x1b[1089::99u", "\x1b[99::105u"}, no: []string{"\x1b[106::99u", "C", "\x03"}},
		"?":      {yes: []string{"\x1b[47:63;2u", "\x1b[47;2u", "\x1b[223;2;63u", "\x1b[27;2;63~"}, no: []string{"\x1b[47u"}},
		"/":      {yes: []string{"\x1b[55:47;2u"}, no: []string{"\x1b[47;2u"}},
		"ctrl+b": {yes: []string{"\x02", "\x1b[27;5;66~", "\x1b[1080::98;5u"}, no: []string{"\x1b[98;6u", "\x1b[120::98;5u"}},
		"ctrl+/": {yes: []string{"\x1f", "\x1b[47;5u"}},
		"up":     {yes: []string{"\x1b[1;129A", "\x1b[57419u"}, no: []string{"\x1b[1;1:3A", "\x1b[1;2A"}},
	} {
		for _, input := range slices.Concat(c.yes, c.no) {
			if got := only(t, input).Key.Is(key(t, name)); got != slices.Contains(c.yes, input) {
				t.Errorf("%q is %s: got %v", input, name, got)
			}
		}
	}
}

func TestText(t *testing.T) {
	for input, want := range map[string]string{
		"a": "a", " ": " ", "中": "中", "\r": "", "\x01": "", "\x1ba": "", "\x1b[32;2u": " ", "\x1b[97;2u": "A",
		"\x1b[97;65u": "A", "\x1b[97;1:3u": "", "\x1b[0;;20013:25991u": "中文", "\x1b[57441;2u": "", "\x1b[97;;27u": "a",
	} {
		if got := only(t, input).Key.Text(); got != want {
			t.Errorf("%q types %q, want %q", input, got, want)
		}
	}
}

func TestEvent(t *testing.T) {
	for input, want := range map[string]tcell.Key{
		"a": tcell.KeyRune, "\r": tcell.KeyEnter, "\x7f": tcell.KeyBackspace, "\b": tcell.KeyBackspace, "\x1b[Z": tcell.KeyBacktab,
		"\x15": tcell.KeyCtrlU, "\x1b[1075::117;5u": tcell.KeyCtrlU, "\x1b[15~": tcell.KeyF5, "\x1b[F": tcell.KeyEnd,
	} {
		if got := only(t, input).Key.Event(); got.Key() != want {
			t.Errorf("%q gives %s", input, got.Name())
		}
	}
	if r := only(t, "\x1b[1089::99u").Key.Event().Rune(); r != 'с' {
		t.Errorf("a Cyrillic letter types %q", r)
	}
	if shift := only(t, "\x1b[57441;2u").Key; !shift.IsModifier() || shift.Event() != nil {
		t.Errorf("Shift alone is %#v", shift)
	}
}

func TestEveryDefaultIsReachable(t *testing.T) {
	table, names := Defaults(), map[string]bool{}
	for _, scope := range Scopes() {
		for _, a := range Actions(scope) {
			if a.Name() == "" || names[a.String()] || len(table.Keys(a)) == 0 {
				t.Errorf("action %d (%v) lacks a key or a name of its own", a, a)
			}
			names[a.String()] = true
			for _, k := range table.Keys(a) {
				if got, _ := table.Lookup(scope, k); got != a {
					t.Errorf("%v gives %v, want %v", k, got, a)
				}
			}
		}
	}
}

func TestOverrides(t *testing.T) {
	table, err := NewTable(key(t, "ctrl+b"), []Override{
		{Park, []Key{key(t, "p"), key(t, "p")}}, {Quit, nil}, {Zoom, []Key{key(t, "с")}},
	})
	if err != nil {
		t.Fatal(err)
	}
	for input, want := range map[string]Action{"p": Park, "P": 0, "q": 0, "\x02": SendPrefix, "\x1c": 0, "\x1b[1089::99u": Zoom} {
		if got, _ := table.Lookup(AfterPrefix, only(t, input).Key); got != want {
			t.Errorf("%q gives %v, want %v", input, got, want)
		}
	}
	if slices.Contains(table.Actions(AfterPrefix), PreviousTab) || len(table.Keys(CopyPageUp)) != 1 {
		t.Error("a displaced default is still bound")
	}
}

func TestClashes(t *testing.T) {
	x, prefix := key(t, "x"), DefaultPrefix()
	for want, overrides := range map[ClashError][]Override{
		{x, Zoom, Park}:              {{Park, []Key{x}}, {SidebarPin, []Key{x}}, {Zoom, []Key{x}}},
		{prefix, Zoom, SendPrefix}:   {{Zoom, []Key{prefix}}},
		{prefix, CopyUp, SendPrefix}: {{CopyUp, []Key{prefix}}},
	} {
		_, err := NewTable(prefix, overrides)
		if got, ok := errors.AsType[*ClashError](err); !ok || *got != want {
			t.Errorf("got %v, want %v", err, &want)
		}
	}
}
