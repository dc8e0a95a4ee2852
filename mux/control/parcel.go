package control

import (
	"encoding/json"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/draft"
	"github.com/parkmux/parkmux/mux/life"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/procmem"
	"github.com/parkmux/parkmux/store"
)

// HandoverFormat is the version of a Parcel. Adding a field does not change it.
// testdata/parcel2.json is one as it was first sent, which must always be read.
const HandoverFormat = 2

// Parcel is a pane in transit, or only the Outcome that says why there is none.
// The pty, the socket and the lease, if there is one, go with it in that order.
type Parcel struct {
	Outcome
	Format int `json:"format"`

	Process procmem.Process `json:"process"`
	Socket  string          `json:"socket"`
	// Screen is the emulator's snapshot, and Unsent the input that the pty has not taken yet.
	Screen   []byte   `json:"screen"`
	Unsent   []byte   `json:"unsent"`
	Terminal *vt.Host `json:"terminal"`
	// Agent is what hooks.Agent exported.
	Agent json.RawMessage `json:"agent,omitempty"`

	Shell     bool           `json:"shell"`
	Record    store.Record   `json:"record"`
	Facts     hooks.Facts    `json:"facts"`
	Progress  hooks.Progress `json:"progress"`
	Leased    bool           `json:"leased"`
	Restored  wireDraft      `json:"restored"`
	Box       wireDraft      `json:"box"`
	Overwrite bool           `json:"overwrite"`
	Deferred  *life.Park     `json:"deferred"`
	Unseen    bool           `json:"unseen"`
}

// Verdict is each side's last message: the taker is ready, and the giver has let go. Without Go, neither is so.
type Verdict struct {
	Go bool `json:"go"`
	// Keys were typed at the giver while the pane moved.
	Keys []wireKey `json:"keys,omitempty"`
}

type wireDraft struct {
	Text        string                    `json:"text"`
	Tail        int                       `json:"tail"`
	Shell       bool                      `json:"shell"`
	Attachments []hooks.CarriedAttachment `json:"attachments"`
	Stash       *wireDraft                `json:"stash"`
}

type wireKey struct {
	Edit       draft.Edit               `json:"edit"`
	Raw        []byte                   `json:"raw"`
	Text       string                   `json:"text"`
	Attachment *hooks.CarriedAttachment `json:"attachment"`
	Columns    int                      `json:"columns,omitzero"`
}

// Pack puts in the part that is the life cycle's.
func (p *Parcel) Pack(c life.Carried) {
	p.Shell, p.Record, p.Facts, p.Progress, p.Leased = c.Shell, c.Record, c.Facts, c.Progress, c.Leased
	p.Restored, p.Box, p.Overwrite = packDraft(c.Outbox.Restored), packDraft(c.Outbox.Box), c.Outbox.Overwrite
	p.Deferred, p.Unseen = c.Deferred, c.Unseen
}

// Unpack undoes Pack.
func (p *Parcel) Unpack() life.Carried {
	return life.Carried{
		Shell: p.Shell, Record: p.Record, Facts: p.Facts, Progress: p.Progress, Leased: p.Leased,
		Outbox:   life.Outbox{Restored: p.Restored.unpack(), Box: p.Box.unpack(), Overwrite: p.Overwrite},
		Deferred: p.Deferred, Unseen: p.Unseen,
	}
}

func packDraft(d store.Draft) wireDraft {
	w := wireDraft{Text: d.Text, Tail: d.Tail, Shell: d.Shell}
	for _, a := range d.Attachments {
		w.Attachments = append(w.Attachments, hooks.Carry(a))
	}
	if d.Stash != nil {
		w.Stash = new(packDraft(*d.Stash))
	}
	return w
}

func (w wireDraft) unpack() store.Draft {
	d := store.Draft{Text: w.Text, Tail: w.Tail, Shell: w.Shell}
	for _, a := range w.Attachments {
		d.Attachments = append(d.Attachments, a.Unpack())
	}
	if w.Stash != nil {
		d.Stash = new(w.Stash.unpack())
	}
	return d
}

// LetGo returns the giver's verdict.
func LetGo(keys []draft.Key) Verdict {
	v := Verdict{Go: true}
	for _, key := range keys {
		w := wireKey{Edit: key.Edit, Raw: []byte(key.Raw), Text: key.Text, Columns: key.Columns}
		if key.Attachment != nil {
			w.Attachment = new(hooks.Carry(*key.Attachment))
		}
		v.Keys = append(v.Keys, w)
	}
	return v
}

// Typed undoes LetGo.
func (v Verdict) Typed() []draft.Key {
	var keys []draft.Key
	for _, w := range v.Keys {
		key := draft.Key{Edit: w.Edit, Raw: string(w.Raw), Text: w.Text, Columns: w.Columns}
		if w.Attachment != nil {
			key.Attachment = new(w.Attachment.Unpack())
		}
		keys = append(keys, key)
	}
	return keys
}
