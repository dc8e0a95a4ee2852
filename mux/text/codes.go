package text

import (
	"errors"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/mux/life"
)

// Why a request to a session failed.
var (
	notParked       = Message{"Not parked: %s.", "未停放：%s。"}
	shellNotParked  = Message{"A shell cannot be parked.", "Shell 無法停放。"}
	usedSince       = Message{"Not parked: it has just been used.", "未停放：它剛剛被使用過。"}
	parkNotRecorded = Message{"Not parked, and still running. Its record cannot be written: %s", "未停放，仍在執行。無法寫入它的紀錄：%s"}
	notStopped      = Message{"Not parked. Its process cannot be stopped: %s", "未停放。無法停止它的行程：%s"}
	leftovers       = Message{"Parked, but not all that it started could be stopped: %s", "已停放，但它啟動的部分行程無法停止：%s"}
	notRecorded     = Message{"parkmux cannot park or change this session, as its record cannot be written: %s", "無法寫入這個工作階段的紀錄，因此無法停放或變更它：%s"}
	wakeFailed      = Message{"Not woken, and still parked. Claude Code said: %s", "未喚醒，仍維持停放。Claude Code 表示：%s"}
	wakeDied        = Message{"Not woken, and still parked. Claude Code ended with status %d.", "未喚醒，仍維持停放。Claude Code 以狀態 %d 結束。"}
	wokeAnother     = Message{"Not woken, and still parked: claude opened another conversation. If it is a script, it must pass its arguments on.", "未喚醒，仍維持停放：claude 開啟了另一段對話。若它是指令稿，必須將參數原樣傳遞。"}
	handoverBusy    = Message{"it is being parked, woken or moved. Try again.", "它正在停放、喚醒或移動，請再試一次。"}
	notRunning      = Message{"That session is not running.", "該工作階段並未執行。"}
	otherVersion    = Message{
		"it is in a parkmux of another version. Park it or quit that window, then wake it here.",
		"它位於另一個版本的 parkmux 中。請先停放它或結束該視窗，再於此處喚醒。",
	}
	noAnswer = Message{
		"Its window does not answer, so nothing was done. That parkmux may be suspended.",
		"它的視窗沒有回應，因此未執行任何動作。該 parkmux 可能已暫停。",
	}
	paneGone     = Message{"Its pane has moved or closed. Try again.", "它的窗格已移動或關閉，請再試一次。"}
	stillRunning = Message{"It is still running, so its pane stays.", "它仍在執行，因此保留窗格。"}
	cancelled    = Message{"It was cancelled.", "已取消。"}
	notDelivered = Message{
		"Claude Code did not take the draft. It is stored, and comes back at the next wake.",
		"Claude Code 沒有接收草稿。草稿已保存，下次喚醒時會恢復。",
	}
	unknownCode = Message{"It failed, for a reason that this parkmux does not know: %s", "失敗了，這個 parkmux 無法辨識原因：%s"}
)

// describeCode words the errors of the life cycle, and reports whether err is one.
func describeCode(err error) (string, bool) {
	failure, ok := errors.AsType[*life.Failure](err)
	if code, bare := errors.AsType[life.Code](err); !ok && bare {
		failure = &life.Failure{Code: code}
	} else if !ok {
		return describeWake(err)
	}
	cause := ""
	if failure.Cause != nil {
		cause = Describe(failure.Cause)
	}
	switch failure.Code {
	case life.ErrRefused:
		return notParked.With(Blockers(failure.Blockers)), true
	case life.ErrOutside:
		if len(failure.Blockers) > 0 {
			return OutsideWarning.String() + " " + notParked.With(Blockers(failure.Blockers)), true
		}
		return OutsideWarning.String(), true
	case life.ErrDied:
		return cause, true
	case life.ErrNotRecorded:
		return parkNotRecorded.With(cause), true
	case life.ErrNotStored:
		return notRecorded.With(cause), true
	case life.ErrNotStopped:
		return notStopped.With(cause), true
	case life.ErrLeftovers:
		return leftovers.With(cause), true
	}
	message, known := map[life.Code]Message{
		life.ErrUsedSince: usedSince, life.ErrShell: shellNotParked, life.ErrNotRunning: notRunning, life.ErrRunning: stillRunning,
		life.ErrMoved: paneGone, life.ErrCancelled: cancelled, life.ErrWokeAnother: wokeAnother, life.ErrNotDelivered: notDelivered,
		life.ErrBusy: handoverBusy, life.ErrVersion: otherVersion, life.ErrNoAnswer: noAnswer, life.ErrUnmanaged: OutsideNotEdited,
	}[failure.Code]
	if !known {
		return unknownCode.With(Parts(string(failure.Code), cause)), true
	}
	return message.String(), true
}

func describeWake(err error) (string, bool) {
	if o, ok := errors.AsType[*hooks.Obstacle](err); ok {
		return describeObstacle(o), true
	}
	if e, ok := errors.AsType[*hooks.EarlyExit](err); ok && e.Printed == "" {
		return wakeDied.With(e.Status), true
	} else if ok {
		return wakeFailed.With(e.Printed), true
	}
	return "", false
}
