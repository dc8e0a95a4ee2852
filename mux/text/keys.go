package text

import "github.com/parkmux/parkmux/mux/keys"

// actions has each action's meaning, and for some a word for the status row.
var actions = [...]struct{ meaning, hint Message }{
	keys.NewSession:     {Message{"New session", "新增工作階段"}, Message{"New", "新增"}},
	keys.NewSessionIn:   {meaning: Message{"New in a folder or worktree", "在資料夾或 worktree 新增"}},
	keys.NewShell:       {Message{"New shell", "新增 shell"}, Message{"Shell", "Shell"}},
	keys.ClosePane:      {Message{"Close the pane", "關閉窗格"}, Message{"Close", "關閉"}},
	keys.Rename:         {meaning: Message{"Rename", "重新命名"}},
	keys.Restart:        {Message{"Restart: park, then wake", "重新啟動：停放後喚醒"}, Message{"Restart", "重新啟動"}},
	keys.NextTab:        {meaning: Message{"Next tab", "下一個分頁"}},
	keys.PreviousTab:    {meaning: Message{"Previous tab", "上一個分頁"}},
	keys.Find:           {Message{"Find a session", "尋找工作階段"}, Message{"Find", "尋找"}},
	keys.NextAttention:  {meaning: Message{"Next that needs attention", "下一個需要處理的"}},
	keys.SplitRight:     {Message{"Split side by side", "左右分割"}, Message{"Split", "分割"}},
	keys.SplitDown:      {meaning: Message{"Split top and bottom", "上下分割"}},
	keys.FocusLeft:      {meaning: Message{"Pane to the left", "左邊的窗格"}},
	keys.FocusDown:      {meaning: Message{"Pane below", "下方的窗格"}},
	keys.FocusUp:        {meaning: Message{"Pane above", "上方的窗格"}},
	keys.FocusRight:     {meaning: Message{"Pane to the right", "右邊的窗格"}},
	keys.Zoom:           {meaning: Message{"Zoom the pane, or unzoom", "放大或還原窗格"}},
	keys.ResizeMode:     {meaning: Message{"Resize the pane", "調整窗格大小"}},
	keys.CopyMode:       {Message{"Scroll, search and copy", "捲動、搜尋與複製"}, Message{"Scroll", "捲動"}},
	keys.Park:           {Message{"Park the session", "停放工作階段"}, Message{"Park", "停放"}},
	keys.Memory:         {Message{"Memory by process", "各行程的記憶體"}, Message{"Memory", "記憶體"}},
	keys.Accept:         {meaning: Message{"Accept the prompt or band", "接受提示或橫幅"}},
	keys.Dismiss:        {meaning: Message{"Dismiss the prompt or band", "略過提示或橫幅"}},
	keys.Choose:         {meaning: Message{"The prompt's other choice", "提示的另一個選項"}},
	keys.ResumeOffered:  {meaning: Message{"Resume, in the start band", "啟動橫幅中的「恢復」"}},
	keys.RestoreOffered: {meaning: Message{"Restore, in the start band", "啟動橫幅中的「還原」"}},
	keys.FocusSidebar:   {Message{"Go to the sidebar", "前往側邊欄"}, Message{"Sidebar", "側邊欄"}},
	keys.ToggleSidebar:  {meaning: Message{"Show or hide the sidebar", "顯示或隱藏側邊欄"}},
	keys.Detach:         {Message{"Detach, leaving all running", "分離，全部繼續執行"}, Message{"Detach", "分離"}},
	keys.Quit:           {Message{"Park all and quit", "全部停放並離開"}, Message{"Quit", "離開"}},
	keys.Help:           {Message{"Help", "說明"}, Message{"Help", "說明"}},
	keys.SendPrefix:     {meaning: Message{"Send the prefix to the pane", "將前綴鍵送給窗格"}},

	keys.SidebarUp:         {meaning: up},
	keys.SidebarDown:       {meaning: down},
	keys.SidebarPageUp:     {meaning: pageUp},
	keys.SidebarPageDown:   {meaning: pageDown},
	keys.SidebarFirst:      {meaning: Message{"First session", "第一個工作階段"}},
	keys.SidebarLast:       {meaning: Message{"Last session", "最後一個工作階段"}},
	keys.SidebarOpen:       {Message{"Wake it, or go to it", "喚醒或前往"}, Message{"Open", "開啟"}},
	keys.SidebarPreview:    {meaning: Message{"Preview", "預覽"}},
	keys.SidebarPark:       {meaning: Message{"Park", "停放"}},
	keys.SidebarRemove:     {meaning: Message{"Remove", "移除"}},
	keys.SidebarUndo:       {meaning: Message{"Undo a removal", "復原移除"}},
	keys.SidebarPin:        {Message{"Pin, or unpin", "釘選或取消釘選"}, Message{"Pin", "釘選"}},
	keys.SidebarNote:       {Message{"Edit the note", "編輯備註"}, Message{"Note", "備註"}},
	keys.SidebarFilter:     {meaning: Message{"Filter", "篩選"}},
	keys.SidebarAllFolders: {Message{"This folder, or all", "此資料夾或全部"}, Message{"Folders", "資料夾"}},
	keys.SidebarLeave:      {meaning: leave},

	keys.CopyLeft:           {meaning: left},
	keys.CopyDown:           {meaning: down},
	keys.CopyUp:             {meaning: up},
	keys.CopyRight:          {meaning: right},
	keys.CopyNextWord:       {meaning: Message{"Next word", "下一個字"}},
	keys.CopyPreviousWord:   {meaning: Message{"Previous word", "上一個字"}},
	keys.CopyWordEnd:        {meaning: Message{"End of the word", "字尾"}},
	keys.CopyLineStart:      {meaning: Message{"Start of the line", "行首"}},
	keys.CopyFirstNonBlank:  {meaning: Message{"First letter of the line", "該行第一個字元"}},
	keys.CopyLineEnd:        {meaning: Message{"End of the line", "行尾"}},
	keys.CopyTop:            {meaning: Message{"Top", "最上方"}},
	keys.CopyBottom:         {meaning: Message{"Bottom", "最下方"}},
	keys.CopyScreenTop:      {meaning: Message{"Top of the screen", "畫面頂端"}},
	keys.CopyScreenMiddle:   {meaning: Message{"Middle of the screen", "畫面中央"}},
	keys.CopyScreenBottom:   {meaning: Message{"Bottom of the screen", "畫面底端"}},
	keys.CopyScrollUp:       {meaning: Message{"Scroll up a line", "向上捲動一行"}},
	keys.CopyScrollDown:     {meaning: Message{"Scroll down a line", "向下捲動一行"}},
	keys.CopyHalfPageUp:     {meaning: Message{"Half a page up", "上半頁"}},
	keys.CopyHalfPageDown:   {meaning: Message{"Half a page down", "下半頁"}},
	keys.CopyPageUp:         {meaning: pageUp},
	keys.CopyPageDown:       {meaning: pageDown},
	keys.CopySelect:         {meaning: Message{"Select", "選取"}},
	keys.CopySelectLines:    {meaning: Message{"Select lines", "選取整行"}},
	keys.CopyYank:           {meaning: Message{"Copy", "複製"}},
	keys.CopySearchForward:  {Message{"Search down", "向下搜尋"}, Message{"Search", "搜尋"}},
	keys.CopySearchBackward: {meaning: Message{"Search up", "向上搜尋"}},
	keys.CopyNextMatch:      {Message{"Next match", "下一筆"}, Message{"Next", "下一筆"}},
	keys.CopyPreviousMatch:  {meaning: Message{"Previous match", "上一筆"}},
	keys.CopyLeave:          {meaning: leave},

	keys.ResizeLeft:  {meaning: left},
	keys.ResizeDown:  {meaning: down},
	keys.ResizeUp:    {meaning: up},
	keys.ResizeRight: {meaning: right},
	keys.ResizeLeave: {meaning: leave},
}

var (
	left     = Message{"Left", "向左"}
	down     = Message{"Down", "向下"}
	up       = Message{"Up", "向上"}
	right    = Message{"Right", "向右"}
	pageUp   = Message{"Page up", "上一頁"}
	pageDown = Message{"Page down", "下一頁"}
	leave    = Message{"Leave", "離開"}
)

// Action says what an action does.
func Action(a keys.Action) string {
	if index, isTab := a.TabIndex(); isTab {
		return Message{"Tab %d", "第 %d 個分頁"}.With(index + 1)
	}
	return actions[a].meaning.String()
}

// Hint is Action, as short as it can be.
func Hint(a keys.Action) string {
	if hint := actions[a].hint.String(); hint != "" {
		return hint
	}
	return Action(a)
}

// Scope says when the keys of a scope apply.
func Scope(scope keys.Scope, prefix keys.Key) string {
	switch scope {
	case keys.Sidebar:
		return Message{"In the sidebar", "在側邊欄中"}.String()
	case keys.Copy:
		return Message{"While scrolling", "捲動時"}.String()
	case keys.Resize:
		return Message{"While resizing", "調整大小時"}.String()
	}
	return Message{"After the prefix, %s", "按下前綴鍵 %s 之後"}.With(prefix.String())
}
