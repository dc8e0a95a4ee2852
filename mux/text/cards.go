package text

import (
	"time"

	"github.com/parkmux/parkmux/hooks/sidecall"
	"github.com/parkmux/parkmux/store"
)

// The start band.
var (
	WelcomeBack     = Message{"Welcome back", "歡迎回來"}
	ParkedSessions  = Plural{"%d parked session", "%d parked sessions", "%d 個已停放的工作階段"}
	DetachedCount   = Plural{"%d detached session", "%d detached sessions", "%d 個已分離的工作階段"}
	DetachedBlocked = Plural{"%d detached session needs you", "%d detached sessions, and one needs you", "%d 個已分離的工作階段，其中有需要你回應的"}
	LastWindow      = Plural{"last window: %d pane", "last window: %d panes", "上次的視窗：%d 個窗格"}
	ContinueWaits   = Message{"The card is sent once the prompt is empty.", "輸入框清空後就會送出卡片。"}
	NotContinued    = Message{"The card was not sent, as the prompt was never free.", "輸入框一直被佔用，因此未送出卡片。"}
)

// Cards and resume notes.
var (
	CardHeading     = Message{"Save card", "進度卡"}
	CardsHeading    = Message{"Save cards", "進度卡清單"}
	CardNext        = Message{"Next: %s", "下一步：%s"}
	cardDoing       = Message{"Doing: %s", "進行中：%s"}
	cardOpen        = Message{"Open: %s", "待解決：%s"}
	cardSaved       = Message{"Saved %s (session %s)", "%s儲存（工作階段 %s）"}
	SavingCard      = Message{"Making a save card…", "正在製作進度卡…"}
	NoCards         = Message{"There are no save cards here yet. /save makes one.", "這裡還沒有進度卡。用 /save 製作一張。"}
	NoTurnYet       = Message{"There is nothing to save yet.", "還沒有可儲存的內容。"}
	CardsOff        = Message{"Save cards are off. Set cards.enabled in the config file.", "進度卡已關閉。請在設定檔中設定 cards.enabled。"}
	CardQueued      = Message{"The card is queued for a parkmux that uses this session's endpoint.", "卡片已排入佇列，將由使用相同端點的 parkmux 製作。"}
	GoodPointToStop = Message{"It is late, and your place is saved. This is a good point to stop.", "夜深了，進度已儲存。現在正是停下來的好時機。"}
	LastTime        = Message{"↩ Last time (%s): %s", "↩ 上次（%s）：%s"}
	YouAsked        = Message{"you asked: %s", "你問了：%s"}
	Because         = Message{"%s (%s)", "%s（%s）"}
	NoteOfUser      = Message{"Note: %s", "備註：%s"}
	NextStep        = Message{"Next step: %s", "下一步驟：%s"}
	RecapGoal       = Message{"Goal: %s", "目標：%s"}
	RecapNow        = Message{"Now: %s", "目前：%s"}
	Effort          = Message{"%s effort", "思考強度 %s"}
)

// NoSummary says why the model gave no summary.
func NoSummary(reason sidecall.Reason) string {
	switch reason {
	case sidecall.NotStarted:
		return Message{"Claude Code could not be run", "無法執行 Claude Code"}.String()
	case sidecall.APIError:
		return Message{"offline, or the API refused", "離線或 API 拒絕請求"}.String()
	case sidecall.LoggedOut:
		return Message{"logged out", "尚未登入"}.String()
	case sidecall.TimedOut:
		return Message{"the model was too slow", "模型回應太慢"}.String()
	case sidecall.Nonsense:
		return Message{"the model's reply made no sense", "模型的回覆無法理解"}.String()
	case sidecall.TooLong:
		return Message{"the model's reply was too long", "模型的回覆太長"}.String()
	}
	return Message{"no summary", "沒有摘要"}.String()
}

// CardSaved returns a card's heading.
func CardSaved(card store.Card, now time.Time) string {
	return cardSaved.With(Ago(card.SavedAt, now), card.ID.Short())
}

// CardLines returns a card's three lines, or the one that stands in for them.
func CardLines(card store.Card) []string {
	if card.Fallback == "" {
		return []string{cardDoing.With(card.Doing), CardNext.With(card.Next), cardOpen.With(card.Open)}
	}
	doing := card.Doing
	if !card.FromRecap {
		doing = YouAsked.With(doing)
	}
	return []string{cardDoing.With(Because.With(doing, NoSummary(sidecall.Reason(card.Fallback))))}
}
