package ui

import (
	"errors"
	"testing"
	"time"

	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/text"
)

func someQuestion() *Notice {
	return &Notice{
		Text: text.MemoryLow.With("900 MB") + " " + text.ParkIdle.With(3, "1.2 GB"), Short: text.ParkIdleShort.With(3, "1.2 GB"), Style: Yellow,
		Choices: []Choice{{keys.Accept, text.ParkButton.String(), "park"}, {keys.Choose, text.ChooseButton.String(), "choose"}},
	}
}

func TestNotice(t *testing.T) {
	for name, set := range map[string]func(*Status, *clock){
		"toast": func(s *Status, _ *clock) { s.Notices.Toast(text.HasFinished.With(markup)) },
		"question": func(s *Status, c *clock) {
			s.Notices.Ask(someQuestion(), text.Snooze, nil)
			c.pass(answerDelay)
		},
		"too_soon": func(s *Status, _ *clock) {
			s.Notices.Ask(someQuestion(), text.Snooze, nil)
			s.Notices.Answer(keys.Accept)
		},
		"error": func(s *Status, _ *clock) { s.Notices.Report(text.RestartElsewhere.Err()) },
	} {
		t.Run(name, func(t *testing.T) { goldenStatus(t, 1, set) })
	}
}

func answer(ns *Notices, action keys.Action) []any {
	command, used := ns.Answer(action)
	return []any{command, used}
}

func showing(ns *Notices) string {
	if ns.shown == nil {
		return ""
	}
	return ns.shown.Text
}

func TestAKeyMeantForOneQuestionDoesNotAnswerTheNext(t *testing.T) {
	c := newClock()
	ns := NewNotices(c.now)
	ns.Ask(&Notice{Text: "older", Choices: []Choice{{keys.Accept, "", "yes to older"}}}, text.Cancel, "no to older")
	ns.Ask(someQuestion(), text.Snooze, nil)
	expect(t, "when its keys start to work", ns.NextChange(), c.Add(answerDelay))
	expect(t, "at once", answer(ns, keys.Accept), []any{nil, true})
	c.pass(answerDelay)
	expect(t, "no more changes", ns.NextChange(), time.Time{})
	expect(t, "later", answer(ns, keys.Accept), []any{"park", true})
	expect(t, "the same key again", answer(ns, keys.Accept), []any{nil, true})
	expect(t, "dismissing needs no wait", answer(ns, keys.Dismiss), []any{"no to older", true})
	expect(t, "with nothing shown", answer(ns, keys.Accept), []any{nil, false})
}

func TestAClickAnswersAtOnceAndOnlyOnce(t *testing.T) {
	s := statusWith(1, newClock())
	s.Notices.Report(errors.New("older"))
	s.Notices.Ask(someQuestion(), text.Snooze, nil)
	choose := click(t, drawnStatus(s), "Choose").(NoticeClick)
	expect(t, "the first click", s.Notices.Click(choose), "choose")
	expect(t, "the second", []any{s.Notices.Click(choose), showing(s.Notices)}, []any{nil, "older"})
}

func TestAToastTurnsItsPagesAndUncoversTheQuestion(t *testing.T) {
	c := newClock()
	ns := NewNotices(c.now)
	ns.Report(errors.New("question"))
	ns.Show(&Notice{Text: "one", NextPages: []string{"two"}, Lasts: time.Second})
	var seen []string
	for range 5 {
		ns.Expire()
		seen = append(seen, showing(ns))
		c.pass(time.Second / 2)
	}
	expect(t, "the notices in turn", seen, []string{"one", "one", "two", "two", "question"})
}

func TestAKeyAtAToastIsForWhatThatCovers(t *testing.T) {
	ns := NewNotices(newClock().now)
	ns.Toast("news")
	expect(t, "Choose", answer(ns, keys.Choose), []any{ShowInFull{"news"}, true})
	expect(t, "over nothing", answer(ns, keys.Accept), []any{nil, false})
	ns.Report(errors.New("question"))
	ns.Toast("news")
	expect(t, "over a question", append(answer(ns, keys.Dismiss), showing(ns)), []any{nil, true, "question"})
}

func TestNoticesGoWithWhatTheyAreAbout(t *testing.T) {
	ns := NewNotices(newClock().now)
	ns.Report(nil)
	ns.Fail(errors.New("kept"), "", "")
	ns.Fail(errors.New("replaced"), "pane", "")
	ns.Fail(errors.New("of the pane"), "pane", "")
	ns.Fail(errors.New("until a start"), "", "start")
	expect(t, "questions", len(ns.questions), 3)
	ns.Withdraw("start")
	expect(t, "after a start", showing(ns), "of the pane")
	ns.Withdraw("pane")
	expect(t, "after the pane", showing(ns), "kept")
}
