package text

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/parkmux/parkmux/mux/policy"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

// Units and lists.
var (
	seconds   = Message{"%ds", "%d秒"}
	minutes   = Message{"%dm", "%d分鐘"}
	hours     = Message{"%dh", "%d小時"}
	days      = Message{"%dd", "%d天"}
	ago       = Message{"%s ago", "%s前"}
	justNow   = Message{"just now", "剛剛"}
	separator = Message{", ", "、"}
	// Quoted is for text that another parkmux has worded.
	Quoted = Message{"%s", "%s"}
)

// Size returns an amount of memory in decimal units.
func Size(bytes uint64) string {
	switch size := float64(bytes); {
	case size >= 99.95e9:
		return fmt.Sprintf("%.0f GB", size/1e9)
	case size >= 999.5e6:
		return fmt.Sprintf("%.1f GB", size/1e9)
	case size >= 999.5e3, size == 0:
		return fmt.Sprintf("%.0f MB", size/1e6)
	default:
		return fmt.Sprintf("%.0f KB", size/1e3)
	}
}

// Memory returns a session's memory. An unknown figure is never shown as 0.
func Memory(bytes uint64, known bool) string {
	if !known {
		return "?"
	}
	return Size(bytes)
}

// Span returns a length of time in its largest unit.
func Span(d time.Duration) string {
	switch {
	case d < time.Minute:
		return seconds.With(int(max(d, 0).Seconds()))
	case d < time.Hour:
		return minutes.With(int(d.Minutes()))
	case d < 48*time.Hour:
		return hours.With(int(d.Hours()))
	}
	return days.With(int(d.Hours() / 24))
}

// Ago returns how long before now a time was.
func Ago(then, now time.Time) string {
	if d := now.Round(0).Sub(then); d >= time.Minute {
		return ago.With(Span(d))
	}
	return justNow.String()
}

// Path returns a path as plain text, with the home folder as ~.
func Path(path string) string {
	if home := os.Getenv("HOME"); len(home) > 1 && (path == home || strings.HasPrefix(path, home+"/")) {
		path = "~" + path[len(home):]
	}
	return vt.Sanitize(path)
}

// List joins words.
func List(words []string) string { return strings.Join(words, separator.String()) }

// Parts joins the parts of a line that are not empty.
func Parts(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, vt.Sanitize(part))
		}
	}
	return strings.Join(kept, " · ")
}

// State returns the name of a state.
func State(s policy.State) string {
	return [...]Message{
		policy.Unknown:     {"unknown", "不明"},
		policy.Working:     {"working", "工作中"},
		policy.Blocked:     {"blocked", "等待回應"},
		policy.Done:        {"done", "已完成"},
		policy.Idle:        {"idle", "閒置"},
		policy.Parked:      {"parked", "已停放"},
		policy.Interrupted: {"interrupted", "已中斷"},
	}[s].String()
}

// StopReason says why a session stopped.
func StopReason(reason store.StopReason) string {
	switch reason {
	case store.ByHand:
		return Message{"parked by hand", "手動停放"}.String()
	case store.Auto:
		return Message{"parked while idle", "閒置時停放"}.String()
	case store.Quit:
		return Message{"its window quit", "視窗已結束"}.String()
	case store.HangUp:
		return Message{"its terminal closed", "終端機已關閉"}.String()
	case store.Imported:
		return Message{"parked by cc-mod-park", "由 cc-mod-park 停放"}.String()
	}
	return Message{"a crash or a signal", "當機或收到訊號"}.String()
}

// Blocker says what a blocker means, with the word that scripts see.
func Blocker(b policy.Blocker) string {
	meaning, known := map[policy.Blocker]Message{
		policy.BlockerWorking:    {"it is working", "它正在工作（working）"},
		policy.BlockerBlocked:    {"it is blocked on a prompt or dialog", "它正在等待提示或對話框的回應（blocked）"},
		policy.BlockerBackground: {"a background task is running", "有背景工作正在執行（background）"},
		policy.BlockerScheduled:  {"a timer or loop is scheduled", "已排定計時器或迴圈（scheduled）"},
		policy.BlockerRemote:     {"remote control is on", "遠端控制已開啟（remote）"},
		policy.BlockerDraft:      {"its draft cannot be saved exactly", "草稿無法完整儲存（draft）"},
		policy.BlockerPinned:     {"it is pinned", "它已被釘選（pinned）"},
		policy.BlockerUnsaved:    {"it is unsaved, with no conversation yet", "它還沒有對話紀錄（unsaved）"},
		policy.BlockerUnknown:    {"its state is unknown", "它的狀態不明（unknown）"},
	}[b]
	if !known {
		return vt.Sanitize(string(b))
	}
	return meaning.String()
}

// Blockers says what each blocker means.
func Blockers(blockers []policy.Blocker) string {
	var meanings []string
	for _, b := range blockers {
		meanings = append(meanings, Blocker(b))
	}
	return strings.Join(meanings, Message{"; ", "；"}.String())
}

// CutShort says what a stop has lost, given the blockers that it went past.
func CutShort(blockers []policy.Blocker) string {
	var lost []string
	for _, b := range blockers {
		what, known := map[policy.Blocker]Message{
			policy.BlockerWorking:    {"the end of its turn", "回合的其餘部分"},
			policy.BlockerBlocked:    {"its open question", "尚未回答的問題"},
			policy.BlockerBackground: {"its background work", "背景工作"},
			policy.BlockerDraft:      {"part of the draft", "部分草稿"},
			policy.BlockerUnsaved:    {"a rewind", "一次倒轉"},
		}[b]
		if known {
			lost = append(lost, what.String())
		} else {
			lost = append(lost, string(b))
		}
	}
	return Message{"Lost when it stopped: %s", "停止時遺失了：%s"}.With(List(lost))
}
