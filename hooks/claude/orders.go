package claude

import (
	"slices"
	"strings"
	"time"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/draft"
	"github.com/parkmux/parkmux/hooks/plugin"
	"github.com/parkmux/parkmux/hooks/screen"
	"github.com/parkmux/parkmux/store"
)

const (
	// keysReachMod is how long a key takes to reach the mod, or with no mod the screen, once Claude Code runs.
	keysReachMod    = 50 * time.Millisecond
	keysReachScreen = 150 * time.Millisecond

	enterKey, stashKey, backspaceKey, leftKey, rightKey = "\r", "\x13", "\x7f", "\x1b[D", "\x1b[C"
	shiftTabKey                                         = "\x1b[Z"
)

func (s *script) awaitMod() {
	s.await(longestModWait+answerLimit, func() bool { return !s.awaitsMod() })
}

func (s *script) settle() error {
	s.awaitMod()
	pause := keysReachScreen
	if s.Mod.Loaded {
		pause = keysReachMod
	}
	quiet := s.await(answerLimit, func() bool {
		awaitsLabel := slices.ContainsFunc(s.Box.Pastes, func(p paste) bool { return p.Sure })
		return !s.within(pause, s.typing.lastKeyAt) && (s.Mod.Loaded || !s.view.echoDue()) && !awaitsLabel && len(s.typing.unheard.keys) == 0
	})
	if !quiet {
		return hooks.ErrNoAnswer
	}
	s.await(modeStays+modeSettles, func() bool { return !s.view.cycling() })
	scanned, counted := false, false
	s.scans.scan(func() { scanned = true })
	s.countProcesses(func() {
		counted = true
		s.lookIn(0)
	})
	if err := s.readBox(); err != nil {
		return err
	}
	if !s.await(answerLimit, func() bool { return scanned && counted }) {
		return hooks.ErrNoAnswer
	}
	if s.typing.editUndrawn() {
		return s.readBox()
	}
	return nil
}

// readBox asks the mod again if a late report of an edit has overtaken its answer.
func (s *script) readBox() error {
	const mostReadings = 3
	for range mostReadings {
		if s.awaitDrawn(); !s.Mod.Loaded {
			break
		}
		if _, err := s.ask(plugin.Order{Kind: plugin.Read}); err != nil {
			return err
		}
		if shown := s.view.prompt; !shown.Shown || shown.Shows(s.Box.Text, s.Box.Cursor) {
			break
		}
	}
	return nil
}

func (s *script) awaitDrawn() { s.await(editShowsIn, func() bool { return !s.typing.editUndrawn() }) }

func (s *script) put(target store.Draft) error {
	// The mod loads a tenth of a second after the prompt shows, which a few words need not wait for.
	if !s.Mod.Loaded && s.Box.draft().Empty() && pastesExactly(target) {
		s.Box.Dictated = false
		err := s.send(bracketed(target.Text), func() bool { return s.view.prompt.Shows(target.Text, len(target.Text)) })
		if err == nil && !s.Mod.Loaded {
			s.dictate(target)
		}
		s.await(answerLimit, func() bool { return err != nil || s.Box.Text != "" })
		return err
	}
	s.awaitMod()
	hadMod := s.Mod.Loaded
	err := s.putWhole(target)
	if !hadMod && s.Mod.Loaded { // it came late after all, and its first reports have misled the edits
		if err = s.readBox(); err == nil {
			err = s.putWhole(target)
		}
	}
	return err
}

func (s *script) putWhole(target store.Draft) error {
	if stash := target.Stash; stash != nil && (s.Box.Stash == nil || s.Box.Covered != nil || !s.Box.draft().Stash.Equal(*stash)) {
		if err := s.compose(*stash); err != nil {
			return err
		}
		s.Box.Dictated = false
		s.Box.askStash(screen.Prompt{ShellMode: stash.Shell})
		switch err := s.send(stashKey, func() bool { return s.Box.Text == "" }); {
		case err == nil:
		case s.view.stage != hooks.Ready:
			return err
		default: // the key has been rebound, so the stash comes back as part of the draft
			target = draft.Join(*stash, target)
		}
	}
	target.Stash = nil
	defer func() { s.Box.Covered = nil }()
	return s.compose(target)
}

// compose makes the box hold a draft that has no stash.
func (s *script) compose(target store.Draft) error {
	s.typing.lastKey = draft.Key{Edit: draft.Insert}
	b := &s.Box
	switchMode := func(key string, shell bool) error { return s.send(key, func() bool { return b.Shell == shell }) }
	if target.Shell && s.Mod.Loaded {
		// A fill leaves shell mode, which "!" enters from the start of any text.
		if err := s.compose(store.Draft{Text: target.Text, Tail: len(target.Text), Attachments: target.Attachments}); err != nil {
			return err
		}
		if err := switchMode("!", true); err != nil {
			return err
		}
		steps := len(draft.Steps(target.Text)) - stepsToEnd(target)
		return s.send(strings.Repeat(rightKey, steps), func() bool { return b.draft().Tail <= target.Tail })
	}
	if b.Shell != target.Shell {
		err := s.write(store.Draft{})
		if err == nil && target.Shell {
			err = switchMode("!", true)
		} else if err == nil && b.Shell {
			err = switchMode(backspaceKey, false)
		}
		if err != nil {
			return err
		}
	}
	return s.write(target)
}

func (s *script) write(target store.Draft) error {
	if !s.Mod.Loaded {
		return s.typeOut(target)
	}
	// Only a real paste makes a label. Once it exists, a fill can put it anywhere.
	shown := map[string]string{}
	for _, attachment := range target.Attachments {
		label, ok := s.Box.labelOf(attachment)
		if !ok {
			var err error
			if label, err = s.attach(attachment); err != nil {
				return err
			}
		}
		shown[attachment.Key] = label
	}
	wanted := spell(target, shown)
	if wanted == s.Box.labelled {
		return nil
	}
	switch refusal, err := s.ask(plugin.Order{Kind: plugin.Fill, Box: wanted.forMod()}); {
	case err != nil:
		return err
	case refusal != "":
		return hooks.ErrCovered
	}
	s.awaitDrawn()
	if b := &s.Box; b.Text == wanted.Text && b.Cursor > wanted.Cursor { // an older release always leaves the cursor at the end
		return s.send(strings.Repeat(leftKey, stepsToEnd(target)), func() bool { return b.Cursor <= wanted.Cursor })
	}
	return nil
}

// attach pastes an attachment, and returns what the box has gained.
func (s *script) attach(attachment store.Attachment) (string, error) {
	b, before := &s.Box, s.Box.labelled
	b.expect(draft.Key{Attachment: &attachment}, time.Now())
	b.Dictated = false
	err := s.send(bracketed(draft.Source(attachment)), func() bool { return b.Text != before.Text })
	b.Pastes = nil
	if err != nil {
		return "", err
	}
	gained := strings.TrimSuffix(strings.TrimPrefix(b.Text, before.Text[:before.Cursor]), before.Text[before.Cursor:])
	if strings.HasPrefix(gained, " [Image #") { // Claude Code puts a space between two images
		gained = gained[1:]
	}
	return gained, nil
}

func bracketed(text string) string { return "\x1b[200~" + draft.Printable(text) + "\x1b[201~" }

func (s *script) submit() error {
	if s.refuseSubmit {
		s.refuseSubmit = false
		return hooks.ErrCovered
	}
	s.awaitMod()   // for its commands
	s.pane.Drain() // a dialog may have opened since the last look
	s.look()
	before := s.Box.labelled
	s.Typed(draft.Key{Edit: draft.Submit})
	s.entered = s.view.stage == hooks.Ready
	s.pane.Changed()
	if err := s.send(enterKey, func() bool { return s.Box.Text != before.Text }); err != nil {
		return err
	}
	// What follows must not overtake a prompt that a hook hands back, or the dialog of a command.
	s.await(answerLimit, func() bool {
		return !s.Mod.Loaded || s.submitted || s.Tracker.PromptedAt.IsZero() || s.view.stage == hooks.Dialog
	})
	if s.Mod.Loaded {
		_, _ = s.ask(plugin.Order{Kind: plugin.Read}) // the Enter has been taken either way
	}
	return nil
}
