package hooks

import "github.com/parkmux/parkmux/store"

// CarriedAttachment is an attachment on its way to another parkmux, with its content.
type CarriedAttachment struct {
	Key    string `json:"key"`
	Label  string `json:"label"`
	Pasted string `json:"pasted"`
	Image  string `json:"image,omitzero"`
	Stamp  string `json:"stamp,omitzero"`
}

// Carry returns an attachment as it is sent.
func Carry(a store.Attachment) CarriedAttachment { return CarriedAttachment(a) }

// Unpack undoes Carry.
func (c CarriedAttachment) Unpack() store.Attachment { return store.Attachment(c) }
