package claude

import (
	"strings"
	"time"
	"unicode"

	"github.com/parkmux/parkmux/hooks/draft"
	"github.com/parkmux/parkmux/store"
)

const (
	// inlineSteps keeps a paste short enough to go in as the user's own words, and not as a label.
	inlineSteps = 200
	// screenRests is how long the screen must be still for all of a burst of input to have shown.
	screenRests = 40 * time.Millisecond
)

// typeOut edits the box into a draft with keys and pastes, for when there is no mod.
// No text goes as keys, which a dialog could take for its answer.
func (s *script) typeOut(target store.Draft) error {
	now := s.Box.draft()
	have, want := draft.Steps(now.Text), draft.Steps(target.Text)
	same, attachments := 0, 0
	for ; same < min(len(have), len(want)) && have[same] == want[same]; same++ {
		if have[same] == store.Slot {
			if now.Attachments[attachments].Key != target.Attachments[attachments].Key {
				break
			}
			attachments++
		}
	}
	if err := s.burst(strings.Repeat(rightKey, stepsToEnd(now)) + strings.Repeat(backspaceKey, len(have)-same)); err != nil {
		return err
	}
	for rest := want[same:]; len(rest) > 0; {
		var pastes strings.Builder
		for len(rest) > 0 && rest[0] != store.Slot {
			n := 1
			for n < min(len(rest), inlineSteps) && rest[n-1] != "\n" && rest[n] != store.Slot {
				n++
			}
			pastes.WriteString(bracketed(strings.Join(rest[:n], "")))
			rest = rest[n:]
		}
		err := s.burst(pastes.String())
		if err == nil && len(rest) > 0 {
			attachment := target.Attachments[attachments]
			s.Box.expect(draft.Key{Attachment: &attachment}, time.Now())
			err = s.burst(bracketed(draft.Source(attachment)))
			rest, attachments, s.Box.Pastes = rest[1:], attachments+1, nil
		}
		if err != nil {
			return err
		}
	}
	if err := s.burst(strings.Repeat(leftKey, stepsToEnd(target))); err != nil {
		return err
	}
	s.dictate(target)
	return nil
}

// pastesExactly reports whether one paste into an empty box gives a draft, as the user's own words.
func pastesExactly(d store.Draft) bool {
	plain := d.Equal(store.Draft{Text: d.Text}) && !strings.ContainsFunc(d.Text, unicode.IsControl)
	return plain && len(d.Text) <= inlineSteps && strings.TrimSpace(d.Text) != "" && d.Text[0] != '!' && draft.Pasted(d.Text).Attachment == nil
}

func stepsToEnd(d store.Draft) int { return len(draft.Steps(d.Text[len(d.Text)-d.Tail:])) }

// burst sends input and waits for the box to show it. Claude Code takes a paste
// in its own time, so a key sent right behind one could overtake it.
func (s *script) burst(input string) error {
	if input == "" {
		return nil
	}
	before := s.view.prompt
	s.Box.Dictated = false
	if err := s.send(input, func() bool { return s.view.prompt != before }); err != nil {
		return err
	}
	shown, at := s.view.prompt, time.Now()
	s.await(answerLimit, func() bool {
		if s.view.prompt != shown {
			shown, at = s.view.prompt, time.Now()
		}
		return !s.within(screenRests, at)
	})
	return nil
}

// dictate notes that the box holds a draft, whatever part of it the screen shows.
func (s *script) dictate(d store.Draft) {
	b := &s.Box
	labels := map[string]string{}
	for label, known := range b.Labels {
		labels[known.Key] = label
	}
	b.labelled, b.Unsure, b.Dictated = spell(d, labels), false, true
}
