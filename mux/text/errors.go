package text

import (
	"errors"
	"io/fs"
	"syscall"

	"github.com/parkmux/parkmux/hooks/foreign"
	"github.com/parkmux/parkmux/hooks/launch"
	"github.com/parkmux/parkmux/mux/config"
	"github.com/parkmux/parkmux/mux/tty"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/store"
)

// Errors that any part may meet.
var (
	claudeMissing = Message{
		"Claude Code is not installed (%s). Install it with: npm install -g @anthropic-ai/claude-code",
		"尚未安裝 Claude Code（%s）。安裝方式：npm install -g @anthropic-ai/claude-code",
	}
	claudeMisnamed = Message{
		"There is no program %s. Correct PARKMUX_CLAUDE, or claude in %s. To install Claude Code: npm install -g @anthropic-ai/claude-code",
		"找不到程式 %s。請修正 PARKMUX_CLAUDE，或 %s 中的 claude。安裝 Claude Code 的方式：npm install -g @anthropic-ai/claude-code",
	}
	claudeLoop = Message{
		"The claude to run leads back to parkmux. Set claude in %s, or PARKMUX_CLAUDE, to the real one.",
		"要執行的 claude 又指回了 parkmux。請在 %s 中設定 claude，或用 PARKMUX_CLAUDE 指向真正的程式。",
	}
	CannotPark    = Message{"Sessions run, but parkmux cannot park them. Its store cannot be written: %s", "工作階段可以執行，但無法停放。無法寫入儲存區：%s"}
	NeedsTerminal = Message{"This needs a terminal.", "這個指令需要終端機。"}
	held          = Message{"That session is running. Park it first.", "該工作階段正在執行，請先停放。"}
	notPrivate    = Message{
		"%s belongs to someone else or is a link, so it is not used. Remove it, or set XDG_STATE_HOME.",
		"%s 屬於其他使用者或是一個連結，因此不予使用。請移除它，或設定 XDG_STATE_HOME。",
	}
	invalid     = Message{"“%s” cannot be stored as a session's %s.", "「%s」無法存為工作階段的 %s。"}
	damaged     = Message{"A damaged record was set aside in %s. Delete it once you have looked.", "一筆損毀的紀錄已移至 %s，查看後即可刪除。"}
	newer       = Message{"%s is from a newer parkmux, and is left alone. Upgrade to open it.", "%s 來自較新的 parkmux，因此維持原狀。請升級後再開啟。"}
	unreadable  = Message{"A stored file cannot be read: %s", "無法讀取已儲存的檔案：%s"}
	foreignFile = Message{"%s, a file of another tool, was not read in full: %s", "其他工具的檔案 %s 未能完整讀取：%s"}
	diskFull    = Message{"the disk is full. Free some space and try again", "磁碟已滿，請釋出空間後再試"}
	readOnly    = Message{"the file system is read-only", "檔案系統為唯讀"}
	denied      = Message{"permission denied", "權限不足"}
	notFound    = Message{"it does not exist", "不存在"}
)

// Describe words an error for the user.
func Describe(err error) string {
	if e, ok := errors.AsType[*worded](err); ok {
		return e.text
	}
	if words, ok := describeCode(err); ok {
		return words
	}
	if e, ok := errors.AsType[*config.Error](err); ok {
		return describeConfig(e)
	}
	if e, ok := errors.AsType[*store.NotPrivateError](err); ok {
		return notPrivate.With(Path(e.Path))
	}
	if e, ok := errors.AsType[*store.Problem](err); ok {
		return describeProblem(e)
	}
	if e, ok := errors.AsType[*store.InvalidError](err); ok {
		return invalid.With(e.Value, e.Field)
	}
	if e, ok := errors.AsType[*foreign.Error](err); ok {
		cause := e.Err.Error()
		if e.Entry != "" {
			cause = Message{"entry %s: %s", "項目 %s：%s"}.With(e.Entry, cause)
		}
		return foreignFile.With(Path(e.Path), cause)
	}
	if e, ok := errors.AsType[*launch.MissingError](err); ok {
		return describeMissing(e)
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return Path(e.Path) + ": " + Describe(e.Err)
	}
	switch {
	case errors.Is(err, launch.ErrLoop):
		return claudeLoop.With(Path(config.Path()))
	case errors.Is(err, tty.ErrNotTerminal):
		return NeedsTerminal.String()
	case errors.Is(err, store.ErrHeld):
		return held.String()
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return diskFull.String()
	case errors.Is(err, syscall.EROFS):
		return readOnly.String()
	case errors.Is(err, fs.ErrPermission):
		return denied.String()
	case errors.Is(err, fs.ErrNotExist):
		return notFound.String()
	}
	return vt.Sanitize(err.Error())
}

func describeMissing(e *launch.MissingError) string {
	if e.Program == config.Default().Claude {
		return claudeMissing.With(e.Error())
	}
	return claudeMisnamed.With(Path(e.Program), Path(config.Path()))
}

func describeProblem(p *store.Problem) string {
	switch p.Kind {
	case store.Damaged:
		if p.SetAside {
			return damaged.With(Path(p.Path))
		}
		return Message{
			"%s is damaged. It is set aside once a parkmux window sees it, and parkmux check then shows where.",
			"%s 已損毀。parkmux 視窗會將它移至別處，之後可用 parkmux check 查看位置。",
		}.With(Path(p.Path))
	case store.Newer:
		return newer.With(Path(p.Path))
	}
	return unreadable.With(Describe(p.Err))
}
