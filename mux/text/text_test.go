package text

import (
	"testing"
	"time"

	"github.com/parkmux/parkmux/mux/config"
)

func TestChoose(t *testing.T) {
	t.Cleanup(func() { Choose(config.English) })
	for _, c := range []struct {
		configured config.Language
		hints      []string
		want       bool
	}{
		{config.LanguageAuto, nil, false},
		{config.LanguageAuto, []string{"繁體中文", "en_US.UTF-8"}, true},
		{config.LanguageAuto, []string{"Simplified Chinese"}, true},
		{config.LanguageAuto, []string{"", " ", "zh_CN.GB18030"}, true},
		{config.LanguageAuto, []string{"ZH-Hant"}, true},
		{config.LanguageAuto, []string{"japanese", "zh_TW.UTF-8"}, false},
		{config.LanguageAuto, []string{"", "C", "", "zh_TW.UTF-8"}, false},
		{config.LanguageAuto, []string{"zhuang"}, false},
		{config.English, []string{"繁體中文"}, false},
		{config.TraditionalChinese, []string{"english"}, true},
	} {
		if Choose(c.configured, c.hints...); chinese != c.want {
			t.Errorf("Choose(%v, %q) chose Chinese: %v", c.configured, c.hints, chinese)
		}
	}
}

func TestWording(t *testing.T) {
	now := time.Now()
	for _, c := range [][2]string{
		{Size(999_499_999), "999 MB"},
		{Size(999_500_000), "1.0 GB"},
		{Memory(0, false), "?"},
		{Span(47 * time.Hour), "47h"},
		{Span(72 * time.Hour), "3d"},
		{Ago(now.Add(time.Hour), now), "just now"},
		{Ago(now.Add(-3*time.Hour), now), "3h ago"},
		{ParkedSessions.With(1), "1 parked session"},
		{ParkedSessions.With(2), "2 parked sessions"},
		{Parts("a", "", "b\nc"), "a · b c"},
		{NoteOfUser.With("100%d\a"), "Note: 100%d"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
