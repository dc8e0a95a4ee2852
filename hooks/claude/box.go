package claude

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf16"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/draft"
	"github.com/parkmux/parkmux/hooks/plugin"
	"github.com/parkmux/parkmux/hooks/screen"
	"github.com/parkmux/parkmux/store"
)

// The prompt shows a label in place of a long paste, an image, or the middle of a very long text.
var labelPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\[(?:(Pasted text|\.\.\.Truncated text|Image|Audio) #(\d+))(?: \+(\d+) lines)?(?:\.\.\.)?\]`)
})

const foldKind = "...Truncated text"

// labelled is the prompt's text as Claude Code has it.
type labelled struct {
	Text   string `json:"text"`
	Cursor int    `json:"cursor"` // in bytes
}

func fromMod(b plugin.Box) labelled {
	units := 0
	for at, r := range b.Text {
		if units >= b.Cursor {
			return labelled{b.Text, at}
		}
		units += utf16.RuneLen(r)
	}
	return labelled{b.Text, len(b.Text)}
}

func (l labelled) forMod() *plugin.Box {
	return &plugin.Box{Text: l.Text, Cursor: len(utf16.Encode([]rune(l.Text[:l.Cursor])))}
}

// spell returns a draft as the prompt has it, given the label of each attachment's key.
func spell(d store.Draft, labels map[string]string) labelled {
	label := func(a store.Attachment) string { return cmp.Or(labels[a.Key], a.Pasted) }
	text := d.Spell(label)
	d.Text = d.Text[:len(d.Text)-d.Tail]
	return labelled{text, len(d.Spell(label))}
}

// box is the prompt's content. Claude Code tells only the labels, but parkmux
// saw each paste go by, and a process never uses a label twice.
type box struct {
	labelled
	Shell bool `json:"shell"`
	// Labels are those whose content is known, and Folds the text behind each label of that kind.
	Labels map[string]hooks.CarriedAttachment `json:"labels"`
	Folds  map[string]string                  `json:"folds"`
	// Stash is the text that Ctrl+S put aside, if any.
	Stash      *labelled `json:"stash"`
	StashShell bool      `json:"stash_shell,omitzero"`
	// Covered is the text that an entry of the history has taken the place of, if any.
	Covered *labelled `json:"covered,omitzero"`
	// A stash looks like any other clearing. Its key tells, or else the footer, for which cleared is the last text to go.
	stashAskedAt time.Time
	stashShown   screen.Prompt
	cleared      *labelled
	// shownAtKey is the screen as the last key that is no edit met it, which the mod's reports may lag behind.
	shownAtKey screen.Prompt
	// Unsure means that the text was read off a screen that may not show all of it.
	Unsure bool `json:"unsure"`
	// Dictated means that parkmux wrote the text, and no key has come since. The screen knows no better.
	Dictated bool `json:"dictated"`
	// Refused is set while the box holds a prompt that the user's own hook blocked.
	Refused   bool `json:"refused"`
	refusedAt time.Time

	// Pastes are those whose labels are yet to show, oldest first.
	Pastes []paste `json:"pastes"`
}

type paste struct {
	hooks.CarriedAttachment
	At time.Time `json:"at"`
	// Sure is unset for one that is expected to go in as it is, as it does unless the pane is tiny.
	Sure bool `json:"sure"`
}

func (b *box) expect(key draft.Key, now time.Time) {
	attachment := cmp.Or(key.Attachment, &store.Attachment{Key: store.NewAttachmentKey(), Pasted: key.Raw})
	b.Pastes = append(b.Pastes, paste{hooks.Carry(*attachment), now, key.Attachment != nil})
}

func (b *box) askStash(shown screen.Prompt) { b.stashAskedAt, b.stashShown = time.Now(), shown }

// mayBeStashed is false for a text that the screen did not show at the key: the mod's reports can be late.
func (b *box) mayBeStashed(l labelled) bool {
	return time.Since(b.stashAskedAt) > answerLimit || b.stashShown.Partial || sharePrefix(l.Text, b.stashShown.Text)
}

// sharePrefix reports whether one text begins with the other, white space aside.
func sharePrefix(a, b string) bool {
	a, b = strings.Join(strings.Fields(a), ""), strings.Join(strings.Fields(b), "")
	return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}

// set takes the box's new text, and learns what its new labels stand for.
func (b *box) set(now labelled) {
	before := b.Text
	b.labelled = now
	if !strings.Contains(now.Text, " #") {
		return
	}
	for _, match := range labelPattern().FindAllStringSubmatch(now.Text, -1) {
		label, kind := match[0], match[1]
		if _, known := b.Labels[label]; known || b.Folds[label] != "" || strings.Contains(before, label) {
			continue
		}
		if kind == foldKind {
			b.learnFold(label, before)
			continue
		}
		breaks, _ := strconv.Atoi(match[3])
		at := slices.IndexFunc(b.Pastes, func(p paste) bool {
			isImage := p.Image != "" || p.Pasted == ""
			return kind == "Image" && isImage || kind == "Pasted text" && !isImage && draft.LineBreaks(p.Pasted) == breaks && (p.Sure || breaks > 0)
		})
		if at >= 0 {
			attachment := b.Pastes[at].Unpack()
			b.Pastes = slices.Delete(b.Pastes, at, at+1)
			if attachment.Pasted != "" { // the clipboard's image is found by its label
				b.learn(label, attachment)
			}
		}
	}
}

func (b *box) learn(label string, attachment store.Attachment) {
	if b.Labels == nil {
		b.Labels = map[string]hooks.CarriedAttachment{}
	}
	attachment.Label = label
	b.Labels[label] = hooks.Carry(attachment)
}

func (b *box) learnFold(label, before string) {
	head, tail, _ := strings.Cut(b.Text, label)
	if rest, ok := strings.CutPrefix(before, head); ok && len(rest) > len(tail) && strings.HasSuffix(rest, tail) {
		if b.Folds == nil {
			b.Folds = map[string]string{}
		}
		b.Folds[label] = strings.TrimSuffix(rest, tail)
	}
}

// forgetSent drops the contents that only a sent prompt had.
func (b *box) forgetSent() {
	b.Refused = false
	if b.Text == "" && b.Stash == nil {
		b.Labels, b.Folds = nil, nil
	}
}

// draft returns the box's content, with any label whose content is unknown left as text.
func (b *box) draft() store.Draft {
	d, _ := b.resolve(b.labelled)
	d.Shell = b.Shell
	if b.Stash != nil {
		stash, _ := b.resolve(*b.Stash)
		stash.Shell, d.Stash = b.StashShell, &stash
	}
	if b.Covered != nil && b.Covered.Text != "" { // a new process has no other place for it
		covered, _ := b.resolve(*b.Covered)
		if d.Stash != nil {
			d.Stash.Text += "\n"
		}
		d = draft.Join(d, store.Draft{Stash: &covered})
	}
	return d
}

// unknownLabels returns those of the text and of what is out of sight.
func (b *box) unknownLabels() []string {
	_, unknown := b.resolve(b.labelled)
	for _, hidden := range [...]*labelled{b.Stash, b.Covered} {
		if hidden != nil {
			_, more := b.resolve(*hidden)
			unknown = append(unknown, more...)
		}
	}
	return unknown
}

func (b *box) resolve(l labelled) (d store.Draft, unknown []string) {
	var replace func(text string) string
	replace = func(text string) string {
		if !strings.Contains(text, " #") {
			return text
		}
		return labelPattern().ReplaceAllStringFunc(text, func(label string) string {
			if attachment, ok := b.Labels[label]; ok {
				d.Attachments = append(d.Attachments, attachment.Unpack())
				return store.Slot
			}
			if fold := b.Folds[label]; fold != "" {
				return replace(fold)
			}
			unknown = append(unknown, label)
			return label
		})
	}
	cursor := l.Cursor
	if open := strings.LastIndexByte(l.Text[:cursor], '['); open >= 0 { // the cursor may stand within a label
		if at := labelPattern().FindStringIndex(l.Text[open:]); at != nil && at[0] == 0 {
			cursor = max(cursor, open+at[1])
		}
	}
	head := replace(strings.ReplaceAll(l.Text[:cursor], store.Slot, ""))
	tail := replace(strings.ReplaceAll(l.Text[cursor:], store.Slot, ""))
	d.Text, d.Tail = head+tail, len(tail)
	return d, unknown
}

// labelOf returns the label in the box that stands for an attachment, or for one with the same content.
// Pasting that again would turn the first into plain text.
func (b *box) labelOf(attachment store.Attachment) (label string, ok bool) {
	for label, known := range b.Labels {
		same := known.Key == attachment.Key || attachment.Image == "" && attachment.Pasted != "" && known.Pasted == attachment.Pasted
		if same && strings.Contains(b.Text, label) {
			return label, true
		}
	}
	return "", false
}

// findImage returns Claude Code's own copy of an image in the prompt, or "". Where it keeps that has changed between releases.
func findImage(facts hooks.Facts, tempDir, number string) string {
	id := string(facts.ID)
	for _, place := range [][2]string{
		{filepath.Join(tempDir, fmt.Sprint("claude-", os.Getuid())), "*/" + id + "/images/"},
		{filepath.Join(facts.ConfigDir, "image-cache"), id + "/"},
	} {
		if found, _ := fs.Glob(os.DirFS(place[0]), place[1]+number+".*"); len(found) == 1 {
			return filepath.Join(place[0], found[0])
		}
	}
	return ""
}
