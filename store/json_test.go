package store_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/parkmux/parkmux/store"
)

// addFields edits a file as another release or an editor would.
func addFields(t *testing.T, path, fields string) {
	t.Helper()
	write(t, path, "\ufeff{\r\n"+fields+",\r\n"+string(must(os.ReadFile(path))[1:]))
}

type rewrite struct {
	path string
	// save creates the file, and rewrites it when called again.
	save func() error
}

// rewrites returns every way in which a stored file is written over.
func rewrites(t *testing.T) map[string]rewrite {
	s := newStore(t)
	in := func(names ...string) string { return filepath.Join(s.Dir(), filepath.Join(names...)) }
	lease, window, source := acquire(t, s, 1), must(s.OpenWindow()), filepath.Join(t.TempDir(), "parked.json")
	t.Cleanup(func() { window.Close(false) })
	park(t, s, record(2))
	queue := func(n int) error { return s.QueueJob(store.Job{ID: id(n), Dir: "/"}) }
	var list string
	return map[string]rewrite{
		"live record":   {pathOf(s, 1, "record.json"), func() error { return lease.Save(record(1)) }},
		"parked record": {pathOf(s, 2, "record.json"), func() error { return s.Edit(id(2), func(r *store.Record) { r.Turns++ }) }},
		"draft":         {pathOf(s, 1, "draft.json"), func() error { return lease.SaveDraft(store.Draft{Text: "ls", Shell: true}, store.Kill) }},
		"prefs":         {in("prefs.json"), func() error { return s.EditPrefs(func(p *store.Prefs) { p.Freed++ }) }},
		"job":           {in("jobs", string(id(3))+".json"), func() error { return queue(3) }},
		"card": {in("cards", string(id(4))+".json"), func() error {
			return errors.Join(queue(4), s.FinishJob(must(s.Job(id(4))), &store.Card{Dir: "/"}))
		}},
		"layout": {in("layouts", string(window.ID())+".json"), func() error { return window.SaveLayout(store.Layout{Dir: "/"}) }},
		"import stamp": {in("import", "parked.json"), func() error {
			list += "entry"
			write(t, source, list)
			return s.ImportOnce(must(os.Stat(source)), func(time.Time) error { return nil })
		}},
	}
}

func TestEveryFileKeepsUnknownFields(t *testing.T) {
	for name, file := range rewrites(t) {
		t.Run(name, func(t *testing.T) {
			check(t, file.save())
			addFields(t, file.path, `"later": {"big": 18446744073709551617, "list": [1.50, null]}, "prefs": false, "": null`)
			check(t, file.save())
			check(t, file.save())
			text := must(os.ReadFile(file.path))
			var got map[string]json.RawMessage
			check(t, json.Unmarshal(text, &got))
			for field, want := range map[string]string{"later": `{"big":18446744073709551617,"list":[1.50,null]}`, "prefs": "false", "": "null"} {
				if string(got[field]) != want {
					t.Errorf("%q is %s, want %s", field, got[field], want)
				}
			}
			if strings.Count(string(text), `"format"`) != 1 {
				t.Errorf("a known field is repeated in %s", text)
			}
		})
	}
}

func TestNoFileOfANewerFormatIsWrittenOver(t *testing.T) {
	for name, file := range rewrites(t) {
		t.Run(name, func(t *testing.T) {
			const newer = `{"format":2,"dir":{"now":"an object"}}`
			write(t, file.path, newer)
			if err := file.save(); name == "import stamp" {
				check(t, err)
			} else if p := wantType[*store.Problem](t, err); p.Kind != store.Newer {
				t.Errorf("got %+v", p)
			}
			wantContent(t, file.path, newer)
		})
	}
}

func TestKnownFieldGoesOnceItIsEmpty(t *testing.T) {
	s, r := newStore(t), record(1)
	r.Note = "a note"
	park(t, s, r)
	path := pathOf(s, 1, "record.json")
	addFields(t, path, `"Pinned": true, "later": 1`)
	check(t, s.Edit(id(1), func(r *store.Record) { r.Note, r.Pinned = "", false }))
	wantContent(t, path, `{"format":1,"id":"`+string(id(1))+`","dir":"/home/me/project","later":1}`+"\n")

	check(t, s.EditPrefs(func(p *store.Prefs) { p.SidebarHidden = true }))
	check(t, s.EditPrefs(func(p *store.Prefs) { p.SidebarHidden = false }))
	wantContent(t, s.Dir()+"/prefs.json", `{"format":1}`+"\n")
}

func TestLiveSessionDoesNotBringBackARemovedField(t *testing.T) {
	s := newStore(t)
	park(t, s, record(1))
	path := pathOf(s, 1, "record.json")
	plain := string(must(os.ReadFile(path)))
	addFields(t, path, `"later": 1`)
	lease := acquire(t, s, 1)
	held := must(lease.Load())
	write(t, path, plain)
	check(t, lease.Save(held))
	wantContent(t, path, plain)
}
