// Package text is the catalogue of all that parkmux says to its user, in English
// and Traditional Chinese.
//
// A message is a variable, so a misspelt one does not compile and the catalogue
// costs nothing at start-up. Whatever is put into a message becomes one line of
// plain text.
package text

import (
	"fmt"
	"strings"

	"github.com/parkmux/parkmux/mux/config"
	"github.com/parkmux/parkmux/panes/vt"
)

// chinese is set once, before anything is said.
var chinese bool

// Choose picks the language: the configured one, or for auto the first of the
// hints that is set. Any Chinese gives Traditional Chinese, and anything else English.
func Choose(configured config.Language, hints ...string) {
	chinese = configured == config.TraditionalChinese
	if configured != config.LanguageAuto {
		return
	}
	for _, hint := range hints {
		if hint = strings.ToLower(strings.TrimSpace(hint)); hint != "" {
			chinese = isChinese(hint)
			return
		}
	}
}

func isChinese(hint string) bool {
	if code, _, _ := strings.Cut(strings.NewReplacer("_", "-", ".", "-", " ", "-").Replace(hint), "-"); code == "zh" {
		return true
	}
	for _, name := range []string{
		"chinese", "mandarin", "cantonese", "中文", "漢語", "汉语", "華語", "华语", "國語", "国语", "普通话", "普通話", "粵語", "粤语", "繁中", "简中", "繁體", "简体",
	} {
		if strings.Contains(hint, name) {
			return true
		}
	}
	return false
}

// Message is one thing to say, as a format for fmt in each language.
type Message struct{ en, zhTW string }

// String returns a message that takes no arguments.
func (m Message) String() string {
	if chinese {
		return m.zhTW
	}
	return m.en
}

// With fills the message in.
func (m Message) With(args ...any) string {
	for i, arg := range args {
		if s, ok := arg.(string); ok {
			args[i] = vt.Sanitize(s)
		}
	}
	return fmt.Sprintf(m.String(), args...)
}

// Err returns the message, filled in, as an error.
func (m Message) Err(args ...any) error { return &worded{text: m.With(args...)} }

// Wrap returns the message as an error, with the description of cause as its
// last argument.
func (m Message) Wrap(cause error, args ...any) error {
	return &worded{m.With(append(args, Describe(cause))...), cause}
}

// worded is an error that is in the user's language already.
type worded struct {
	text  string
	cause error
}

func (e *worded) Error() string { return e.text }
func (e *worded) Unwrap() error { return e.cause }

// Plural is a message whose first argument is a count.
type Plural struct{ one, other, zhTW string }

// With fills the message in.
func (p Plural) With(count int, args ...any) string {
	m := Message{p.other, p.zhTW}
	if count == 1 {
		m.en = p.one
	}
	return m.With(append([]any{count}, args...)...)
}
