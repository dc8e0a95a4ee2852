package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	// A draft is one file: draftName if it is only text, else richDraftName.
	draftName      = "draft"
	richDraftName  = "draft.json"
	attachmentsDir = "attachments"
)

// Slot stands for an attachment in a draft's text, which holds no other NUL.
const Slot = "\x00"

// Draft is what the user has typed and not sent. It is never changed in place.
type Draft struct {
	Text string `json:"text"`
	// Tail is how many bytes of Text lie after the cursor.
	Tail int `json:"tail,omitzero"`
	// Shell means that Enter would run the text as a command.
	Shell bool `json:"shell,omitzero"`
	// Attachments has one entry for each Slot, in order.
	Attachments []Attachment `json:"attachments,omitempty"`
	// Stash is a draft that was put aside. It has no Stash of its own.
	Stash *Draft `json:"stash,omitempty"`
}

// Attachment is a long paste or an image.
type Attachment struct {
	// Key names its files: sixteen hex digits, from NewAttachmentKey.
	Key   string `json:"key"`
	Label string `json:"label"`
	// Pasted is the text that was pasted, which for an image is its path, if any.
	Pasted string `json:"-"`
	// Image is a file that holds the image.
	Image string `json:"image,omitzero"`
	// Stamp tells whether the file that Pasted names is still the one that was attached.
	Stamp string `json:"stamp,omitzero"`
}

// NewAttachmentKey returns a Key that no other attachment has.
func NewAttachmentKey() string { return randomHex(8) }

// Empty reports whether there is nothing to keep.
func (d Draft) Empty() bool { return d.Text == "" && !d.Shell && d.Stash == nil }

// Equal reports whether two drafts hold the same.
func (d Draft) Equal(other Draft) bool {
	sameStash := d.Stash == other.Stash || d.Stash != nil && other.Stash != nil && d.Stash.Equal(*other.Stash)
	return sameStash && d.Text == other.Text && d.Tail == other.Tail && d.Shell == other.Shell &&
		slices.EqualFunc(d.Attachments, other.Attachments, func(a, b Attachment) bool { return a.Key == b.Key })
}

// Spell returns the text with each Slot replaced.
func (d Draft) Spell(attachment func(Attachment) string) string {
	var text strings.Builder
	for i, part := range strings.Split(d.Text, Slot) {
		if i > 0 {
			text.WriteString(attachment(d.Attachments[i-1]))
		}
		text.WriteString(part)
	}
	return text.String()
}

// withAttachments returns a copy in which every attachment, the stash's too, has been through change.
func (d Draft) withAttachments(change func(*Attachment) error) (Draft, error) {
	if strings.Count(d.Text, Slot) != len(d.Attachments) || d.Tail < 0 || d.Tail > len(d.Text) {
		return d, &InvalidError{"text", d.Text}
	}
	d.Attachments = slices.Clone(d.Attachments)
	for i := range d.Attachments {
		a := &d.Attachments[i]
		if !matchesHex(a.Key, "xxxxxxxxxxxxxxxx") {
			return d, &InvalidError{"key", a.Key}
		}
		if err := change(a); err != nil {
			return d, err
		}
	}
	if d.Stash == nil {
		return d, nil
	}
	stash, err := d.Stash.withAttachments(change)
	d.Stash = &stash
	return d, err
}

type richDraft struct {
	Format int `json:"format"`
	Draft
}

// Draft returns a session's draft, which is empty if it has none.
func (s *Store) Draft(id ID) (Draft, error) {
	f, err := s.folder(id)
	if err != nil {
		return Draft{}, err
	}
	var rich richDraft
	switch err := readJSON(f.path(richDraftName), &rich, &rich.Format); {
	case isMissing(err):
		text, err := s.blob(id, draftName)
		return Draft{Text: strings.ReplaceAll(string(text), Slot, "")}, err
	case err != nil:
		return Draft{}, err
	}
	draft, err := rich.withAttachments(func(a *Attachment) error {
		pasted, err := readFile(f.attachment(a.Key), maxBlobSize)
		if a.Pasted = string(pasted); a.Image != "" {
			a.Image = f.attachment(a.Key + filepath.Ext(a.Image))
		}
		return err
	})
	if err != nil {
		return Draft{}, &Problem{Kind: Damaged, ID: id, Path: f.path(richDraftName), Err: err}
	}
	return draft, nil
}

func (f folder) attachment(name string) string { return f.path(attachmentsDir + "/" + name) }

// Durability says which failure a write must survive.
type Durability int

const (
	// PowerCut waits for the disk.
	PowerCut Durability = iota
	// Kill does not, and so is cheap enough to follow every key.
	Kill
)

// SaveDraft replaces the draft. An empty one removes it.
func (l *Lease) SaveDraft(draft Draft, survives Durability) error {
	if len(draft.Text) > maxBlobSize {
		return &fs.PathError{Op: "write", Path: l.path(draftName), Err: ErrTooLarge}
	}
	return l.write(func() error {
		var kept []string
		stored, err := draft.withAttachments(func(a *Attachment) error {
			names, err := l.keepAttachment(a)
			kept = append(kept, names...)
			return err
		})
		if err != nil {
			return err
		}
		if err := l.writeDraft(stored, survives); err != nil {
			return err
		}
		names, _ := listNames(l.path(attachmentsDir)) // what stays now goes with the next draft
		for _, name := range names {
			if !slices.Contains(kept, name) {
				_ = os.Remove(l.attachment(name))
			}
		}
		return nil
	})
}

// SetDraftAside moves a draft that cannot be read, with its attachments, to where Problems finds it.
func (l *Lease) SetDraftAside() error {
	return l.write(func() error {
		_, err := l.store.setAside(l.path(richDraftName), richDraftName)
		_, attachmentsErr := l.store.setAside(l.path(attachmentsDir), attachmentsDir)
		return errors.Join(err, ignoreMissing(attachmentsErr))
	})
}

// writeDraft writes the new file before it removes the other kind, so that a crash leaves a whole draft.
func (f folder) writeDraft(draft Draft, survives Durability) error {
	plain, rich := f.path(draftName), f.path(richDraftName)
	var err error
	obsolete := []string{plain, rich}
	switch {
	case draft.Empty():
	case draft.Equal(Draft{Text: draft.Text}):
		err, obsolete = writeAtomic(plain, []byte(draft.Text), survives), []string{rich}
	default:
		err, obsolete = replaceJSON(rich, richDraft{Format, draft}, survives), []string{plain}
	}
	for _, path := range obsolete {
		if err != nil {
			break
		}
		if err = os.Remove(path); err == nil && survives == PowerCut {
			err = syncPath(f.dir)
		}
		err = ignoreMissing(err)
	}
	return err
}

// keepAttachment writes an attachment's files, which never change, unless they
// are there. It returns their names, and leaves only a name in a.Image.
func (f folder) keepAttachment(a *Attachment) (names []string, err error) {
	keep := func(name string, content func() ([]byte, error)) error {
		if names = append(names, name); isFile(f.attachment(name)) {
			return nil
		}
		data, err := content()
		if err == nil {
			err = os.MkdirAll(f.path(attachmentsDir), dirMode)
		}
		if err == nil && len(data) > maxBlobSize {
			err = &fs.PathError{Op: "write", Path: f.attachment(name), Err: ErrTooLarge}
		}
		if err != nil {
			return err
		}
		return writeDurable(f.attachment(name), data)
	}
	if err = keep(a.Key, func() ([]byte, error) { return []byte(a.Pasted), nil }); err != nil || a.Image == "" {
		return names, err
	}
	image := a.Image
	a.Image = a.Key + filepath.Ext(image)
	if err = keep(a.Image, func() ([]byte, error) { return readFile(image, maxBlobSize) }); isMissing(err) {
		a.Image, err = "", nil // the image has been deleted, which must not cost the text too
	}
	return names, err
}
