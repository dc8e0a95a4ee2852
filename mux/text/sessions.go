package text

// Inside Claude Code.
var (
	ParkSkill     = Message{"Stop this session and free its memory, until you type again", "停止這個工作階段並釋放記憶體，再次輸入即可喚醒"}
	ParkSkillHint = Message{"[note]", "[備註]"}
	SaveSkill     = Message{"Save a card of where this session stands", "將這個工作階段的進度存成卡片"}
	SaveShown     = Message{"Nothing was sent. parkmux shows the card.", "未送出任何內容，卡片由 parkmux 顯示。"}
	ParkDeferred  = Message{"This session parks when the queued messages are done.", "排隊中的訊息處理完後，這個工作階段就會停放。"}
	// CommandUnreachable is also part of a command line, and must hold no shell syntax.
	CommandUnreachable = Message{
		"Nothing was done, because this session cannot reach parkmux. Use its park key or run parkmux park",
		"這個工作階段無法連上 parkmux，因此未執行任何動作。請改用停放鍵或執行 parkmux park",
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
	NotParked       = Message{"Not parked: %s.", "未停放：%s。"}
	NotRunning      = Message{"That session is not running.", "該工作階段並未執行。"}
	ShellNotParked  = Message{"A shell cannot be parked.", "Shell 無法停放。"}
	UsedSince       = Message{"Not parked: it has just been used.", "未停放：它剛剛被使用過。"}
	ParkNotRecorded = Message{"Not parked, and still running. Its record cannot be written: %s", "未停放，仍在執行。無法寫入它的紀錄：%s"}
	NotStopped      = Message{"Not parked. Its process cannot be stopped: %s", "未停放。無法停止它的行程：%s"}
	Leftovers       = Message{"Parked, but not all that it started could be stopped: %s", "已停放，但它啟動的部分行程無法停止：%s"}
	NotRecorded     = Message{"This session's record cannot be written: %s", "無法寫入這個工作階段的紀錄：%s"}
	StaysParked     = Message{"The session stays parked. To wake it: parkmux wake %s", "工作階段維持停放。喚醒方式：parkmux wake %s"}

	OutsideNotEdited = Message{"That session runs outside parkmux. Park it first.", "該工作階段在 parkmux 之外執行，請先停放。"}
	OutsideWarning   = Message{"It runs outside parkmux, so a draft or timer in it could be lost.", "它在 parkmux 之外執行，其中的草稿或計時器可能會遺失。"}
	OpenTwice        = Message{
		"This conversation is open in another parkmux too. Close one of them: this one cannot be parked.",
		"這段對話也在另一個 parkmux 中開啟。請關閉其中一個：這一個無法停放。",
	}
)

// Waking.
var (
	Waking               = Message{"Waking…", "喚醒中…"}
	WakingSlowly         = Message{"Waking… %s. What you type is kept. Esc cancels.", "喚醒中… %s。輸入的內容會保留，按 Esc 取消。"}
	WakeAtDialog         = Message{"Claude Code asks something first. What you typed is kept.", "Claude Code 需要先詢問你。已輸入的內容會保留。"}
	WakeFailed           = Message{"Not woken, and still parked. Claude Code said: %s", "未喚醒，仍維持停放。Claude Code 表示：%s"}
	WakeDied             = Message{"Not woken, and still parked. Claude Code ended with status %d.", "未喚醒，仍維持停放。Claude Code 以狀態 %d 結束。"}
	WokeAnother          = Message{"Not woken, and still parked: claude opened another conversation. If it is a script, it must pass its arguments on.", "未喚醒，仍維持停放：claude 開啟了另一段對話。若它是指令稿，必須將參數原樣傳遞。"}
	FolderGone           = Message{"The folder %s is gone. Wake it in %s?", "資料夾 %s 已不存在。要在 %s 喚醒嗎？"}
	OtherEndpoint        = Message{"This terminal would send it to %s, not %s.", "這個終端機會將對話送往 %s，而非 %s。"}
	TranscriptGone       = Message{"Claude Code no longer has the conversation %s. Remove it from the list.", "Claude Code 已沒有對話 %s，請將它從清單移除。"}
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
	LiveAsItIs        = Message{
		"%s A prompt or flags cannot be given to it. To take it over as it is: parkmux wake %s",
		"%s無法對它加上提示或旗標。若要照原樣接手：parkmux wake %s",
	}
	RangWindow      = Message{"Rang %s.", "已呼叫%s。"}
	Rung            = Message{"“%s” is here.", "「%s」在這裡。"}
	MovedTo         = Message{"“%s” has moved to another window (%s).", "「%s」已移至另一個視窗（%s）。"}
	NotTaken        = Message{"Not taken over: %s", "未能接手：%s"}
	HandoverBusy    = Message{"it is being parked, woken or moved. Try again.", "它正在停放、喚醒或移動，請再試一次。"}
	HandoverVersion = Message{"its parkmux is too different from this one. Park it, then wake it here.", "它的 parkmux 版本與這一個差異太大。請先停放，再於此處喚醒。"}
	NoAnswer        = Message{"Its window does not answer: %s", "它的視窗沒有回應：%s"}
	UnknownRequest  = Message{"Its parkmux is too old for that. Take it over with parkmux wake.", "它的 parkmux 版本太舊。請用 parkmux wake 接手。"}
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
