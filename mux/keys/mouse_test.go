package keys

import (
	"testing"

	"github.com/parkmux/parkmux/panes/vt"
)

func TestMouseReachesOnlyThoseWhoAsk(t *testing.T) {
	for _, c := range []struct {
		sgr, x10 string
		want     Mouse
		needs    vt.MouseMode
	}{
		{"\x1b[<0;1;2M", "\x1b[M !\"", Mouse{0, 1, LeftButton, Press, 0}, vt.MouseX10},
		{"\x1b[<128;300;1M", "\x1b[M\xa0\xff!", Mouse{299, 0, BackButton, Press, 0}, vt.MouseX10},
		{"\x1b[<18;1;1m", "\x1b[M3!!", Mouse{0, 0, RightButton, Release, Ctrl}, vt.MouseClicks},
		{"\x1b[<69;1;1M", "\x1b[Me!!", Mouse{0, 0, NoButton, WheelDown, Shift}, vt.MouseClicks},
		{"\x1b[<41;1;1M", "\x1b[MI!!", Mouse{0, 0, MiddleButton, Move, Alt}, vt.MouseDrag},
		{"\x1b[<35;1;1M", "\x1b[MC!!", Mouse{0, 0, NoButton, Move, 0}, vt.MouseMotion},
	} {
		m := only(t, c.sgr).Mouse
		if m != c.want {
			t.Errorf("%q is %+v", c.sgr, m)
		}
		for mode := range vt.MouseMotion + 1 {
			got := string(m.Encode(m.Encode(nil, vt.Modes{Mouse: mode, MouseSGR: true}), vt.Modes{Mouse: mode}))
			if mode >= c.needs && got != c.sgr+c.x10 || mode < c.needs && got != "" {
				t.Errorf("%q in mode %d gives %q", c.sgr, mode, got)
			}
		}
	}
}

func TestX10ReleaseNamesThePressedButton(t *testing.T) {
	var s Splitter
	var last Mouse
	s.Feed([]byte("\x1b[M\"%&\x1b[M#%&"), func(t Token) { last = t.Mouse })
	if last != (Mouse{4, 5, RightButton, Release, 0}) {
		t.Errorf("got %+v", last)
	}
}

func TestAlternateScroll(t *testing.T) {
	for modes, want := range map[vt.Modes]string{
		{AltScroll: true}:                                   "",
		{AltScroll: true, AltScreen: true}:                  "\x1b[B",
		{AltScroll: true, AltScreen: true, AppCursor: true}: "\x1bOB",
	} {
		if got := (Mouse{Action: WheelDown}).Encode(nil, modes); string(got) != want {
			t.Errorf("%+v gives %q", modes, got)
		}
	}
}
