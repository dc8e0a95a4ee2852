package text

// Inside Claude Code.
var (
	ParkCommand        = Message{"Stop this session and free its memory, until you type again", "停止這個工作階段並釋放記憶體，再次輸入即可喚醒"}
	ParkCommandHint    = Message{"[note]", "[備註]"}
	SaveCommand        = Message{"Save a card of where this session stands", "將這個工作階段的進度存成卡片"}
	CommandUnreachable = Message{
		"Nothing was done, because this session cannot reach parkmux.", "這個工作階段無法連上 parkmux，因此未執行任何動作。",
	}
)

// Parking.
var (
	Parking         = Message{"Parking…", "停放中…"}
	Parked          = Message{"Parked. Freed %s. Type to wake it.", "已停放，釋放了 %s。輸入即可喚醒。"}
	ParkedOther     = Message{"Parked “%s”. Freed %s.", "已停放「%s」，釋放了 %s。"}
	ParkedPaneShort = Message{"Parked. Type to wake it.", "已停放。輸入即可喚醒。"}
	ParkedPane      = Message{"Parked. Type or press Enter to wake it, Ctrl+C to close.", "已停放。輸入或按 Enter 喚醒，Ctrl+C 關閉。"}
	WillPark        = Message{"“%s” parks when its turn ends.", "「%s」會在回合結束時停放。"}
	ParkPending     = Message{"Parks when the turn ends. %s cancels.", "回合結束時停放。按 %s 取消。"}
	StaysParked     = Message{"The session stays parked. To wake it: parkmux wake %s", "工作階段維持停放。喚醒方式：parkmux wake %s"}

	OutsideNotEdited = Message{"That session runs outside parkmux. Park it first.", "該工作階段在 parkmux 之外執行，請先停放。"}
	OutsideWarning   = Message{"It runs outside parkmux, so a draft or timer in it could be lost.", "它在 parkmux 之外執行，其中的草稿或計時器可能會遺失。"}
)

// Waking.
var (
	Waking               = Message{"Waking…", "喚醒中…"}
	WakingSlowly         = Message{"Waking… %s. What you type is kept. Esc cancels.", "喚醒中… %s。輸入的內容會保留，按 Esc 取消。"}
	WakeAtDialog         = Message{"Claude Code asks something first. What you typed is kept, not sent.", "Claude Code 需要先詢問你。已輸入的內容會保留，尚未送出。"}
	AnswerDialog         = Message{"Answer Claude Code now. What you typed is kept, not sent.", "現在請回答 Claude Code。已輸入的內容會保留，尚未送出。"}
	NotSent              = Message{"What you typed is kept, but was not sent.", "已輸入的內容會保留，但尚未送出。"}
	NotRewound           = Message{"The rewind could not be applied again, so the undone turns are back. Run /rewind once more.", "無法再次套用倒轉，已撤銷的回合又回來了。請再執行一次 /rewind。"}
	ModeLoosened         = Message{"It was in %s mode, and has started in a looser one. Choose the mode again.", "它原本是 %s 模式，現在以較寬鬆的模式啟動。請重新選擇模式。"}
	ShellWasIn           = Message{"The Bash tool was in %s, and now starts in %s", "Bash 工具原本位於 %s，現在從 %s 開始"}
	AddedDirGone         = Message{"The added folder %s is gone", "加入的資料夾 %s 已不存在"}
	MissedTimer          = Message{"Missed a timer, due %s: %s", "錯過了計時器（%s到期）：%s"}
	TypingDropped        = Message{"This could not be saved with its session: %s", "這段內容無法與它的工作階段一起保存：%s"}
	LiveOutside          = Message{"It is running outside parkmux, as process %d. Go there, or run: parkmux park --force %s", "它正在 parkmux 之外執行（行程 %d）。請前往該處，或執行：parkmux park --force %s"}
	LiveInWindow         = Message{"It is live in %s.", "它正在%s中執行。"}
	Interrupted          = Message{"“%s” was interrupted. Type in its pane to wake it.", "「%s」已中斷。在它的窗格輸入即可喚醒。"}
	InterruptedPaneShort = Message{"Interrupted. Type to wake it.", "已中斷。輸入即可喚醒。"}
	InterruptedPane      = Message{"Interrupted. Type or press Enter to wake it, Ctrl+C to close.", "已中斷。輸入或按 Enter 喚醒，Ctrl+C 關閉。"}
	StaysInterrupted     = Message{"The session was interrupted, and is kept. To wake it: parkmux wake %s", "工作階段已中斷並已保留。喚醒方式：parkmux wake %s"}
)

// Other windows.
var (
	AnotherWindow     = Message{"another window", "另一個視窗"}
	WindowPlace       = Message{"another window (%s, process %d)", "另一個視窗（%s，行程 %d）"}
	DetachedPlace     = Message{"a detached parkmux (process %d)", "已分離的 parkmux（行程 %d）"}
	LiveInWindowShort = Message{"It is live in another window.", "它正在另一個視窗中執行。"}
	LivePane          = Message{"Live in %s. Press Enter to take it over.", "正在%s中執行。按 Enter 接手。"}
	LiveUseFork       = Message{"%s To ask a copy of it, add --fork-session.", "%s若要詢問它的副本，請加上 --fork-session。"}
	LiveAsItIs        = Message{
		"%s A prompt or flags cannot be given to it. To take it over as it is: parkmux wake %s",
		"%s無法對它加上提示或旗標。若要照原樣接手：parkmux wake %s",
	}
	RangWindow = Message{"Rang %s.", "已呼叫%s。"}
	Rung       = Message{"“%s” is here.", "「%s」在這裡。"}
	MovedTo    = Message{"“%s” has moved to another window (%s).", "「%s」已移至另一個視窗（%s）。"}
	NotTaken   = Message{"Not taken over: %s", "未能接手：%s"}
)

// Leaving.
var (
	StillBusy        = Plural{"%d pane is busy: %s", "%d panes are busy: %s", "%d 個窗格在忙碌中：%s"}
	RunsProgram      = Message{"a program is running", "有程式正在執行"}
	StillBusyOne     = Message{"“%s”: %s.", "「%s」：%s。"}
	NotDetached      = Message{"Not detached: %s", "未分離：%s"}
	HostGone         = Message{"the background parkmux did not take the panes.", "背景的 parkmux 沒有接手窗格。"}
	NothingToRestore = Message{"There is no window to restore in %s. parkmux ls lists all sessions.", "%s 沒有可還原的視窗。parkmux ls 可列出所有工作階段。"}
	QuitParked       = Plural{
		"%d session is parked. To bring it back: parkmux restore", "%d sessions are parked. To bring them back: parkmux restore",
		"已停放 %d 個工作階段。還原方式：parkmux restore",
	}
	DetachedFarewell = Plural{
		"Detached. %d pane keeps running. To come back: parkmux restore", "Detached. %d panes keep running. To come back: parkmux restore",
		"已分離，%d 個窗格會繼續執行。返回方式：parkmux restore",
	}
)
