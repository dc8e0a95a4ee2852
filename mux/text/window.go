package text

// Buttons.
var (
	Cancel          = Message{"Cancel", "取消"}
	ChooseButton    = Message{"Choose", "挑選"}
	Close           = Message{"Close", "關閉"}
	Continue        = Message{"Continue", "繼續"}
	Dismiss         = Message{"Dismiss", "略過"}
	EndSession      = Message{"End it", "結束它"}
	LetThemFinish   = Message{"Let them finish", "等它們完成"}
	LetFinish       = Message{"Let it finish", "等它完成"}
	More            = Message{"More", "詳情"}
	ParkAndClose    = Message{"Park and close", "停放並關閉"}
	ParkAndWakeHere = Message{"Bring it here", "移到這裡"}
	ParkAnyway      = Message{"Park anyway", "仍要停放"}
	ParkButton      = Message{"Park", "停放"}
	ParkNow         = Message{"Now", "立即"}
	Remove          = Message{"Remove", "移除"}
	Restore         = Message{"Restore", "還原"}
	Resume          = Message{"Resume", "恢復"}
	RingIt          = Message{"Ring it", "呼叫該視窗"}
	Snooze          = Message{"Snooze", "稍後"}
	StopNow         = Message{"Stop now", "立即停止"}
	TakeOver        = Message{"Take over", "接手"}
	Submit          = Message{"OK", "確定"}
	Tick            = Message{"Tick", "勾選"}
	WhenTurnEnds    = Message{"Park when the turn ends", "回合結束時停放"}
)

// The sidebar.
var (
	LiveHeading    = Message{"LIVE", "執行中"}
	ParkedHeading  = Message{"PARKED", "已停放"}
	StoppedHeading = Message{"QUIT OR INTERRUPTED", "因離開或中斷而停止"}
	NoneParked     = Message{"none yet: try /park", "還沒有：試試 /park"}
	ThisFolder     = Message{"this folder", "此資料夾"}
	AllFolders     = Message{"all folders", "所有資料夾"}
	MoreBelow      = Message{"↓ more", "↓ 更多"}
	Outside        = Message{"outside", "外部"}
	Detached       = Message{"detached", "已分離"}
	Elsewhere      = Message{"elsewhere", "其他視窗"}
	Leaking        = Message{"leaking memory", "記憶體持續增長"}
	ParksWhenDone  = Message{"parks when it is done", "完成後停放"}
	Suggested      = Message{"idle %s, frees %s", "閒置%s，可釋放%s"}
	SuggestedWarm  = Message{"frees %s, %dk cached", "可釋放%s，快取%dk"}
	SessionsTotal  = Message{"sessions", "工作階段合計"}
	Available      = Message{"available", "可用記憶體"}
	FreedTotal     = Message{"freed so far", "累計已釋放"}
	RemoveLive     = Message{"Only a stopped session can be removed. Park it first.", "只能移除已停止的工作階段，請先停放。"}
	Removed        = Message{"Removed “%s”. In the sidebar, %s undoes it.", "已移除「%s」。在側邊欄按 %s 可復原。"}
	Unremoved      = Message{"“%s” is back.", "已復原「%s」。"}
	NothingToUndo  = Message{"There is nothing to undo.", "沒有可復原的項目。"}
)

// The status row.
var (
	SidebarMode       = Message{"Sidebar", "側邊欄"}
	ResizeMode        = Message{"Resize", "調整大小"}
	CopyMode          = Message{"Scroll %d/%d", "捲動 %d/%d"}
	Scrolled          = Message{"Scrolled back %d of %d · %s to search and copy", "已往回捲動 %d/%d · 按 %s 搜尋與複製"}
	Zoomed            = Message{"(zoomed)", "（已放大）"}
	FilterLabel       = Message{"Filter:", "篩選："}
	FindLabel         = Message{"Find:", "尋找："}
	FolderLabel       = Message{"Folder, or +name for a new worktree:", "資料夾，或以 +名稱 建立 worktree："}
	NoteLabel         = Message{"Note:", "備註："}
	RenameLabel       = Message{"Name:", "名稱："}
	SearchLabel       = Message{"Search:", "搜尋："}
	TooSoon           = Message{"Too soon. Press it again.", "按得太快，請再按一次。"}
	GoThere           = Message{"%s goes there", "按 %s 前往"}
	NoMatch           = Message{"No match.", "找不到符合的內容。"}
	Copied            = Plural{"Copied %d character.", "Copied %d characters.", "已複製 %d 個字元。"}
	NoRoom            = Message{"There is no room to split this pane.", "空間不足，無法分割這個窗格。"}
	NoSuchFolder      = Message{"%s is not a folder. Try again:", "%s 不是資料夾，請再試一次："}
	NoAttention       = Message{"No other session needs attention.", "沒有其他工作階段需要處理。"}
	NoSuspend         = Message{"Sessions are not suspended here: %s opens a shell, %s detaches.", "這裡不會暫停工作階段：%s 開啟 shell，%s 分離。"}
	HasFinished       = Message{"“%s” has finished", "「%s」已完成"}
	NeedsYou          = Message{"“%s” needs you", "「%s」需要你回應"}
	ShellNotStarted   = Message{"not started", "尚未啟動"}
	ShellStoppedShort = Message{"Type to start a shell.", "輸入即可啟動 Shell。"}
	ShellStopped      = Message{"Shell closed. Type to start another, Ctrl+C to close.", "Shell 已關閉。輸入即可重新啟動，Ctrl+C 關閉。"}
	CloseShell        = Message{"A program is running in this shell.", "這個 shell 中還有程式在執行。"}
	CloseSession      = Message{"Close “%s”?", "要關閉「%s」嗎？"}
	ExitedWith        = Message{"Claude Code exited with status %d: %s", "Claude Code 以狀態 %d 結束：%s"}
	StoreUnreadable   = Message{"Other sessions cannot be listed: %s", "無法列出其他工作階段：%s"}
)

// Dialogs.
var (
	FindHeading   = Message{"Find a session", "尋找工作階段"}
	HelpHeading   = Message{"Keys", "按鍵"}
	HelpStates    = Message{"States", "狀態"}
	HelpTabs      = Message{"Go to that tab", "前往該分頁"}
	ChooseHeading = Message{"Sessions to park", "要停放的工作階段"}
	HelpIntro     = Message{
		"Type /park [note] in a session to stop it and free its memory; type again to wake it. /save makes a card of where you stand.",
		"在工作階段輸入 /park [備註] 即可停止它並釋放記憶體，再次輸入即可喚醒。/save 會記下目前的進度。",
	}
)

// Memory.
var (
	MemoryHeading    = Message{"Memory by process", "各行程的記憶體"}
	Measuring        = Message{"Measuring…", "測量中…"}
	Frees            = Message{"frees %s", "可釋放 %s"}
	MCPServer        = Message{"MCP server %s (%s)", "MCP 伺服器 %s（%s）"}
	LeakingPane      = Message{"This session keeps growing while idle. %s restarts it in place.", "這個工作階段閒置時仍持續增長。按 %s 就地重新啟動。"}
	RestartElsewhere = Message{"Restart it in its own window, or park it from here.", "請在它所在的視窗重新啟動，或從這裡停放。"}
	MemoryLow        = Message{"Memory is low (%s left).", "記憶體不足（剩餘 %s）。"}
	MemoryStalls     = Message{"Programs are waiting for memory (%s left).", "程式正在等待記憶體（剩餘 %s）。"}
	OverBudget       = Message{"Sessions are over the %s budget.", "工作階段已超過 %s 的預算。"}
	OverBudgetShort  = Plural{"Over budget. Park %d to free %s?", "Over budget. Park %d to free %s?", "超過預算。停放 %d 個以釋放 %s？"}
	NoneToPark       = Message{"None can be parked now.", "目前沒有可停放的工作階段。"}
	NothingToPark    = Message{"Nothing can be parked. Memory is held by %s.", "沒有可停放的工作階段。佔用記憶體的是 %s。"}
	HeldByShort      = Message{"Memory is low, held by %s.", "記憶體不足，佔用者：%s。"}
	ParkIdle         = Plural{"Park %d idle session to free %s?", "Park %d idle sessions to free %s?", "要停放 %d 個閒置的工作階段以釋放 %s 嗎？"}
	ParkIdleShort    = Plural{"Memory is low. Park %d to free %s?", "Memory is low. Park %d to free %s?", "記憶體不足。停放 %d 個以釋放 %s？"}
	ParkedCount      = Plural{"Parked %d session and freed %s.", "Parked %d sessions and freed %s.", "已停放 %d 個工作階段，釋放了 %s。"}
	NoLongerIdle     = Plural{"%d was left running, as it could no longer be parked.", "%d were left running, as they could no longer be parked.", "另有 %d 個已無法停放，仍在執行。"}

	ParkedAutomatically = Plural{
		"Parked %d idle session automatically and freed %s.", "Parked %d idle sessions automatically and freed %s.",
		"已自動停放 %d 個閒置的工作階段，釋放了 %s。",
	}
)
