// Package draft edits a draft as Claude Code's prompt would, so that a pane can
// take typing while it has no process.
package draft

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"

	"github.com/parkmux/parkmux/store"
)

// Edit is what a key does to a prompt. It is sent between versions of parkmux.
type Edit string

// The edits. Other is every key that would do something else, and changes no draft.
const (
	Other  Edit = ""
	Insert Edit = "insert"
	Paste  Edit = "paste"
	Submit Edit = "submit"
	// Break is a Submit that was called off. It starts a new line if text follows.
	Break  Edit = "break"
	Cancel Edit = "cancel"

	Left      Edit = "left"
	Right     Edit = "right"
	WordLeft  Edit = "word_left"
	WordRight Edit = "word_right"
	LineStart Edit = "line_start"
	LineEnd   Edit = "line_end"
	// A row is one of the screen, of which a line may take several.
	RowStart Edit = "row_start"
	RowEnd   Edit = "row_end"

	DeleteLeft      Edit = "delete_left"
	DeleteRight     Edit = "delete_right"
	DeleteWordLeft  Edit = "delete_word_left"
	DeleteWordRight Edit = "delete_word_right"
	DeleteFieldLeft Edit = "delete_field_left" // back to white space
	DeleteToStart   Edit = "delete_to_start"
	DeleteToEnd     Edit = "delete_to_end"
	// Yank puts back what the last run of deletions by word or by row has taken.
	Yank Edit = "yank"
)

// Key is a keystroke, a run of text, or a whole paste.
type Key struct {
	Edit Edit
	// Raw is the bytes as they came, or what lay between a paste's markers.
	Raw string
	// Text is what an Insert types, or the name of an Other key, such as "Ctrl+S".
	Text string
	// Attachment is set for a Paste that the prompt would show as a label.
	Attachment *store.Attachment
	// Columns is the width of the pane, at which the prompt's rows wrap. Zero means that they do not.
	Columns int
}

// Adds reports whether the key adds something to a draft.
func (k Key) Adds() bool { return k.Edit == Insert || k.Edit == Paste }

// Claude Code shows a longer paste as a label.
const (
	inlineLength = 800
	inlineBreaks = 2
)

// Pasted returns the key of a paste. It looks at the file, if the paste names an image.
func Pasted(text string) Key {
	key := Key{Edit: Paste, Raw: text}
	attachment := store.Attachment{Pasted: text, Label: "[Pasted text]"}
	attachment.Image, attachment.Stamp = imageAt(text)
	switch breaks := LineBreaks(text); {
	case attachment.Image != "" || text == "": // an empty paste stands for the clipboard's image
		attachment.Label = "[Image]"
	case breaks <= inlineBreaks && len(utf16.Encode([]rune(inline(text)))) <= inlineLength && !namesImages(text):
		return key
	case breaks > 0:
		attachment.Label = fmt.Sprintf("[Pasted text +%d lines]", breaks)
	}
	attachment.Key = store.NewAttachmentKey()
	key.Attachment = &attachment
	return key
}

// namesImages reports whether a paste holds the path of an image among others, as a drop of several files does.
func namesImages(pasted string) bool {
	paths := strings.NewReplacer("\r", "\n", " /", "\n/", " '/", "\n'/").Replace(pasted)
	return slices.ContainsFunc(strings.Split(paths, "\n"), func(path string) bool {
		image, _ := imageAt(path)
		return image != ""
	})
}

// LineBreaks counts them as the label of a paste does.
func LineBreaks(text string) int {
	return strings.Count(text, "\n") + strings.Count(text, "\r") - strings.Count(text, "\r\n")
}

// Source returns the text whose paste gives the attachment again. The model is
// told an image's path, so the original is preferred while it is unchanged.
func Source(a store.Attachment) string {
	if a.Image != "" {
		if _, stamp := imageAt(a.Pasted); stamp == "" || stamp != a.Stamp {
			return a.Image
		}
	}
	return a.Pasted
}

// imageAt returns the image that a dropped path names, quoted or escaped as terminals do it.
func imageAt(pasted string) (path, stamp string) {
	const longestPath = 4096
	if len(pasted) > longestPath {
		return "", ""
	}
	path = strings.NewReplacer(`\\`, `\`, `\`, "").Replace(strings.Trim(strings.TrimSpace(pasted), `'"`))
	if !filepath.IsAbs(path) || !slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".webp"}, strings.ToLower(filepath.Ext(path))) {
		return "", ""
	}
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return "", ""
	}
	return path, fmt.Sprint(info.Size(), " ", info.ModTime().UnixNano())
}

var escapeSequence = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]`) })

// Printable returns text without the escape sequences and control characters that could act as keys, or end a paste early.
func Printable(text string) string {
	if strings.Contains(text, "\x1b") {
		text = escapeSequence().ReplaceAllString(text, "")
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\r' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

// inline returns a short paste as the prompt takes it.
func inline(pasted string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\t", "    ").Replace(Printable(pasted))
}
