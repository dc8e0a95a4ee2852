package text

// Help.
var (
	About = Message{
		"parkmux runs Claude Code in panes, measures their memory, and parks idle sessions until you need them.",
		"parkmux 在窗格中執行 Claude Code、測量其記憶體，並停放閒置的工作階段，直到你再次需要。",
	}
	UsageHeading = Message{"Usage:", "用法："}
	UsageRun     = Message{"[claude's flags] [prompt]", "[claude 的旗標] [提示詞]"}
	HelpIDs      = Message{
		"ID is a session's id, a unique start of one, or its exact name or title.\nPut -- before a prompt that is one of these words.",
		"ID 可以是工作階段的識別碼、其不重複的開頭，或完整的名稱或標題。\n若提示詞剛好是上述指令之一，請在前面加上 --。",
	}
	HelpStatus = Message{"Exit status: 0 done, 1 failed, 2 bad usage, 3 refused by a guard.", "結束狀態：0 完成、1 失敗、2 用法錯誤、3 遭保護機制拒絕。"}
	HelpKeys   = Message{"In a window, %s then %s lists the keys. The config file is %s.", "在視窗中按 %s 再按 %s 可列出按鍵。設定檔位於 %s。"}

	AboutRun        = Message{"Start Claude Code in a pane", "在窗格中啟動 Claude Code"}
	AboutLs         = Message{"List every session", "列出所有工作階段"}
	AboutPark       = Message{"Park sessions, from any terminal", "從任何終端機停放工作階段"}
	AboutWake       = Message{"Wake a session here, or take it over", "在這裡喚醒或接手工作階段"}
	AboutRestore    = Message{"Bring back the last window of this folder", "還原此資料夾上次的視窗"}
	AboutForget     = Message{"Delete all that parkmux keeps of stopped sessions", "刪除 parkmux 為已停止的工作階段保留的一切"}
	AboutPin        = Message{"Never suggest parking these sessions", "不再建議停放這些工作階段"}
	AboutUnpin      = Message{"Undo a pin", "取消釘選"}
	AboutWhy        = Message{"Show a session's state, memory and blockers", "顯示工作階段的狀態、記憶體與阻礙"}
	AboutCards      = Message{"Show this repo's save cards", "顯示此儲存庫的進度卡"}
	AboutCheck      = Message{"Check Claude Code, the terminal, the config and the store", "檢查 Claude Code、終端機、設定與儲存區"}
	AboutVersion    = Message{"Show the versions of parkmux and Claude Code", "顯示 parkmux 與 Claude Code 的版本"}
	AboutCompletion = Message{"Print a shell's completion script", "輸出 shell 的自動補全指令稿"}
	AboutHelp       = Message{"Show this help, or a command's", "顯示這份說明，或某個指令的說明"}

	FlagJSON      = Message{"Print JSON", "輸出 JSON"}
	FlagTrace     = Message{"Print its recent events instead", "改為列出最近的事件"}
	InternalWord  = Message{"%s is for another version of parkmux. Quit the windows that it opened, and restore them.", "%s 是給另一個版本的 parkmux 使用的。請結束它開啟的視窗，再還原。"}
	NoTrace       = Message{"No events are known.", "沒有已知的事件。"}
	FlagHere      = Message{"This folder only", "只列出此資料夾"}
	FlagNote      = Message{"A note of where it stands", "記下目前進度的備註"}
	FlagForcePark = Message{"Park whatever stands in the way", "無論有何阻礙都停放"}
	FlagForceWake = Message{"Take it from another window without asking", "不經詢問就從其他視窗接手"}
	FlagSuggested = Message{"Park every session that is suggested", "停放所有建議停放的工作階段"}

	BadUsage           = Message{"%s\nUsage: parkmux %s\nTo send these words to Claude Code as a prompt, put -- before them.", "%s\n用法：parkmux %s\n若要將這些文字當作提示詞送給 Claude Code，請在前面加上 --。"}
	NeedsArgument      = Message{"%s needs an argument.", "%s 需要一個引數。"}
	NeedsID            = Message{"%s needs a session's ID. parkmux ls lists them.", "%s 需要工作階段的 ID。parkmux ls 可列出全部。"}
	ExtraArgument      = Message{"“%[2]s” is an argument too many for %[1]s.", "對 %[1]s 而言，「%[2]s」是多餘的引數。"}
	NeedsIDOrSuggested = Message{"park needs a session's ID, or --suggested.", "park 需要工作階段的 ID，或 --suggested。"}
	SuggestedAlone     = Message{"--suggested takes no ID and no --force.", "--suggested 不能與 ID 或 --force 併用。"}
	NoSuchShell        = Message{"There is no completion for “%s”.", "沒有「%s」的自動補全。"}
	NoSuchCommand      = Message{"There is no command “%s”.", "沒有「%s」這個指令。"}
	BadFlag            = Message{"Bad flag: %s.", "旗標有誤：%s。"}

	UnknownFlag    = Message{"%s has no flag “%s”.", "%s 沒有「%s」這個旗標。"}
	FlagNeedsValue = Message{"--%s needs a value.", "--%s 需要一個值。"}
)

// The commands' output.
var (
	NoSuchSession    = Message{"There is no session “%s”. parkmux ls lists them.", "沒有「%s」這個工作階段。parkmux ls 可列出全部。"}
	AmbiguousSession = Message{"“%s” fits %d sessions (%s). Give more of an id.", "「%s」符合 %d 個工作階段（%s），請提供更完整的識別碼。"}
	NoSessions       = Message{"There are no sessions. Run parkmux to start one.", "目前沒有工作階段。執行 parkmux 即可啟動。"}
	ListColumns      = Message{"ID\tSTATE\tMEMORY\tIDLE\tTITLE\tFOLDER\tNOTES", "識別碼\t狀態\t記憶體\t閒置\t標題\t資料夾\t備註"}
	Pinned           = Message{"pinned", "已釘選"}
	AlreadyParked    = Message{"“%s” is not running, and stays in the list.", "「%s」並未執行，仍保留在清單中。"}
	NoteUpdated      = Message{"“%s” is not running. Its note is updated.", "「%s」並未執行，已更新它的備註。"}
	ForgetRunning    = Message{"“%s” is running. Park it first.", "「%s」正在執行，請先停放。"}
	InBackground     = Message{"background task", "背景工作"}
	AtLimit          = Message{"usage limit", "用量上限"}
	InDaemon         = Message{"daemon", "常駐程式"}
	HasTimer         = Message{"timer", "計時器"}
	AboutSession     = Message{"“%[1]s”: %[3]s %[2]s", "「%[1]s」：%[3]s%[2]s"}
	UseForce         = Message{"--force parks it anyway.", "加上 --force 可強制停放。"}
	NoneSuggested    = Message{"No session is suggested for parking.", "沒有建議停放的工作階段。"}
	Forgot           = Message{"Forgot “%s”. Claude Code's own files are untouched.", "已刪除「%s」的資料。Claude Code 本身的檔案未受影響。"}
	PinnedSession    = Message{"Pinned “%s”.", "已釘選「%s」。"}
	UnpinnedSession  = Message{"Unpinned “%s”.", "已取消釘選「%s」。"}
	OpenedInPane     = Message{"Opened in this parkmux window.", "已在這個 parkmux 視窗中開啟。"}

	WhyLabels     = Message{"Session\tState\tFolder\tRuns in\tEvidence\tMemory\tBlockers\tParking\tNote\tSettings", "工作階段\t狀態\t資料夾\t執行於\t依據\t記憶體\t阻礙\t停放\t備註\t設定"}
	WhyEvidence   = Message{"the mod says %s, the output %s, the registry %s, the last hook was %s", "mod 為 %s，輸出為 %s，工作階段紀錄為 %s，最後的掛鉤為 %s"}
	WhyOutside    = Message{"a terminal outside parkmux", "parkmux 之外的終端機"}
	WhyMode       = Message{"%s mode", "%s 模式"}
	WhyNothing    = Message{"nothing", "無"}
	WhyIdleFor    = Message{"for %s", "已持續 %s"}
	WhySuggested  = Message{"suggested", "建議停放"}
	WhyPossible   = Message{"possible; suggested after %s idle and above %s", "可以停放；閒置 %s 且超過 %s 時才會建議"}
	WhyNeedsForce = Message{"only with --force", "需要加上 --force"}
	WhyStopped    = Message{"stopped %s (%s)", "%s停止（%s）"}
)

// parkmux check.
var (
	CheckGood         = Message{"ok", "正常"}
	CheckBad          = Message{"FIX", "待修正"}
	CheckNote         = Message{"note", "注意"}
	CheckClaude       = Message{"Claude Code %s, at %s", "Claude Code %s，位於 %s"}
	CheckClaudeBroken = Message{"%s --version failed (%s). Reinstall Claude Code.", "%s --version 執行失敗（%s），請重新安裝 Claude Code。"}
	CheckUntested     = Message{
		"parkmux is tested with Claude Code %s. If sessions stay unknown, they are not parked unless you force it.",
		"parkmux 是以 Claude Code %s 測試的。若工作階段的狀態一直不明，除非強制，否則不會停放。",
	}
	CheckMod        = Message{"Claude Code loads mods, and so parkmux's", "Claude Code 會載入 mod，包括 parkmux 的"}
	CheckModUnclear = Message{"Claude Code did not say whether it loads mods: %s", "Claude Code 沒有說明是否會載入 mod：%s"}
	CheckNoHooks    = Message{
		"parkmux's mod cannot load: disableAllHooks, allowManagedHooksOnly, another policy or safe mode turns mods off.",
		"parkmux 的 mod 無法載入：disableAllHooks、allowManagedHooksOnly、其他政策或安全模式關閉了 mod。",
	}
	CheckNoSideloading = Message{
		"parkmux's mod cannot load: your organization's managed settings have disableSideloadFlags.",
		"parkmux 的 mod 無法載入：貴組織的受管理設定啟用了 disableSideloadFlags。",
	}
	CheckSwitchedOff = Message{
		"parkmux's mod cannot load: Anthropic has switched mods off for this installation.",
		"parkmux 的 mod 無法載入：Anthropic 已為這個安裝關閉 mod。",
	}
	CheckWithoutMod = Message{
		"Without it there is no /park or /save, so use the park key. A draft that does not all show, or a rewind, stops a park.",
		"少了它就沒有 /park 與 /save，請改用停放鍵。未完整顯示的草稿或倒轉會阻止停放。",
	}
	CheckTerminal    = Message{"Terminal %s, %s colours", "終端機 %s，%s 色"}
	CheckNoTerminal  = Message{"This is not a terminal, so the terminal was not checked.", "這裡不是終端機，因此未檢查終端機。"}
	CheckDumb        = Message{"TERM is “%s”, which cannot show panes. Set TERM=xterm-256color.", "TERM 為「%s」，無法顯示窗格。請設定 TERM=xterm-256color。"}
	CheckConfig      = Message{"Config %s", "設定檔 %s"}
	CheckNoConfig    = Message{"No config file at %s, so the defaults apply", "%s 沒有設定檔，使用預設值"}
	CheckStoreSize   = Message{"Its size is %s, besides %s that it shares with Claude Code's transcripts", "大小為 %s，另有 %s 與 Claude Code 的對話紀錄共用"}
	CheckStore       = Plural{"Store %[2]s, with %[1]d session", "Store %[2]s, with %[1]d sessions", "儲存區 %[2]s，共 %[1]d 個工作階段"}
	CheckStoreBroken = Message{"The store cannot be used, so nothing can be parked: %s", "儲存區無法使用，因此無法停放：%s"}
	CheckModel       = Message{
		"The last call for a card or a name failed %s: %s. Try claude -p hello, or turn off cards and naming.",
		"上次製作卡片或名稱的呼叫於%s失敗：%s。請試試 claude -p hello，或關閉進度卡與自動命名。",
	}
	VersionUnknown = Message{"not found", "找不到"}
)

// Claude Code's purge and daemon.
var (
	Purged         = Plural{"parkmux has deleted what it kept of %d session.", "parkmux has deleted what it kept of %d sessions.", "parkmux 已刪除 %d 個工作階段的保留資料。"}
	PurgedRunning  = Message{"“%s” is still running, so its record stays.", "「%s」仍在執行，因此保留它的紀錄。"}
	DaemonOverhead = Message{"Claude Code's daemon holds %s more, for all of its sessions together.", "Claude Code 的常駐程式另外佔用 %s，由它所有的工作階段共用。"}
	WhyDaemon      = Message{"Claude Code's daemon", "Claude Code 的常駐程式"}
	LiveInDaemon   = Message{"It is running in Claude Code's daemon. To bring it here: parkmux wake %s", "它正在 Claude Code 的常駐程式中執行。移至此處的方式：parkmux wake %s"}
)
