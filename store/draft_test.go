package store_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parkmux/parkmux/store"
)

func richDraft(t *testing.T) store.Draft {
	image := filepath.Join(t.TempDir(), "shot.png")
	write(t, image, "the picture")
	paste := store.Attachment{Key: store.NewAttachmentKey(), Label: "[Pasted text #1]", Pasted: strings.Repeat("not UTF-8: \xff\n", 100)}
	return store.Draft{
		Text: "see " + store.Slot + " and " + store.Slot, Tail: 1, Shell: true,
		Attachments: []store.Attachment{paste, {Key: store.NewAttachmentKey(), Label: "[Image #2]", Image: image}},
		Stash:       &store.Draft{Text: store.Slot, Attachments: []store.Attachment{{Key: store.NewAttachmentKey(), Pasted: "stashed"}}},
	}
}

func TestADraftKeepsItsAttachmentsUntilItNoLongerHasThem(t *testing.T) {
	s, draft := newStore(t), richDraft(t)
	lease := acquire(t, s, 1)
	check(t, lease.SaveDraft(draft, store.Kill))
	check(t, os.Remove(draft.Attachments[1].Image))
	read := must(s.Draft(id(1)))
	if !read.Equal(draft) || read.Attachments[0].Pasted != draft.Attachments[0].Pasted || read.Stash.Attachments[0].Pasted != "stashed" {
		t.Fatalf("it reads as %+v", read)
	}
	wantContent(t, read.Attachments[1].Image, "the picture")

	check(t, lease.SaveDraft(store.Draft{Text: "only text"}, store.PowerCut))
	wantContent(t, pathOf(s, 1, "draft"), "only text")
	wantAbsent(t, pathOf(s, 1, "draft.json"))
	wantAbsent(t, read.Attachments[1].Image)
	check(t, lease.SaveDraft(store.Draft{}, store.PowerCut))
	wantAbsent(t, pathOf(s, 1, "draft"))
}

func TestADamagedDraftIsNamedAndSetAside(t *testing.T) {
	for name, content := range map[string]string{
		"a slot too many":   `{"format":1,"text":"\u0000"}`,
		"a cursor outside":  `{"format":1,"text":"a","tail":2}`,
		"a key with a path": `{"format":1,"text":"\u0000","attachments":[{"key":"../record.json"}]}`,
		"cut short":         `{"format":1,"te`,
	} {
		t.Run(name, func(t *testing.T) {
			s := newStore(t)
			lease := acquire(t, s, 1)
			write(t, pathOf(s, 1, "draft.json"), content)
			_, err := s.Draft(id(1))
			if problem := wantType[*store.Problem](t, err); problem.Kind != store.Damaged {
				t.Fatal(problem)
			}
			check(t, lease.SetDraftAside())
			if problems := must(s.Problems()); len(problems) != 1 || !must(s.Draft(id(1))).Empty() {
				t.Errorf("the problems are %v", problems)
			}
		})
	}
}
