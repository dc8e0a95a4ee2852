package foreign

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func TestAbsentFilesAreEmpty(t *testing.T) {
	home := t.TempDir()
	titles, titlesErr := Titles(home)
	recap, recapErr := ReadRecap(home, "a")
	list, listErr := ReadParked(home)
	if err := errors.Join(titlesErr, recapErr, listErr); err != nil || len(titles)+len(list) > 0 || recap != (Recap{}) {
		t.Errorf("got %v, %v, %v, %v", titles, recap, list, err)
	}
}

func TestOneBadEntryCostsOnlyItself(t *testing.T) {
	home := t.TempDir()
	write(t, ParkedPath(home), "\ufeff[\r\n"+`{"id":" AB ","dir":"/d","title":"T","parkedAt":1798882391926,"branch":null,"now":"N"},
		{"id":"c","dir":"/d","parkedAt":1798882391}, {"id":"d","dir":"here"}, 7, null]`)
	list, err := ReadParked(home)
	want := []Parked{{ID: "ab", Dir: "/d", Title: "T", Recap: Recap{Now: "N"}, ParkedAt: time.UnixMilli(1798882391926)}}
	if bad, _ := errors.AsType[*Error](err); !slices.Equal(list, want) || bad == nil || bad.Entry != "2" {
		t.Errorf("got %+v, %v", list, err)
	}

	write(t, home+"/.local/state/herdr-session-title/state.json", `{"AB":{"name":" mine "},"c":3,"d":{}}`)
	if titles, err := Titles(home); !maps.Equal(titles, map[string]string{"ab": "mine"}) || err == nil {
		t.Errorf("got %v, %v", titles, err)
	}

	write(t, home+"/.cache/cc-recap/ab.json", `{"goal":"G","now":["N"],"next":"X","more":1}`)
	if recap, err := ReadRecap(home, "ab"); recap != (Recap{Goal: "G", Next: "X"}) || err == nil {
		t.Errorf("got %v, %v", recap, err)
	}
}

func TestABadFileIsNamedWithItsCause(t *testing.T) {
	home := t.TempDir()
	for text, want := range map[string]string{"[\n{},\n]": "line 3", "[\"\xe9\"]": "UTF-8", strings.Repeat(" ", maxSize+1): "8 MB"} {
		write(t, ParkedPath(home), text)
		if _, err := ReadParked(home); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "parked.json") {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
