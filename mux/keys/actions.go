package keys

// Scope is a situation in which keys belong to parkmux and not to a pane.
type Scope uint8

const (
	AfterPrefix Scope = iota
	Sidebar
	Copy
	Resize
)

// Scopes returns every scope, in the order for help and docs.
func Scopes() []Scope { return []Scope{AfterPrefix, Sidebar, Copy, Resize} }

// Section returns the name of the config table that rebinds the scope's keys.
func (s Scope) Section() string {
	return [...]string{"keys", "keys.sidebar", "keys.copy", "keys.resize"}[s]
}

// Action is something that a key can be bound to. The zero Action is none.
type Action uint8

// Actions after the prefix.
const (
	NewSession Action = iota + 1
	NewSessionIn
	NewShell
	ClosePane
	Rename
	Restart
	NextTab
	PreviousTab
	Tab1
	Tab2
	Tab3
	Tab4
	Tab5
	Tab6
	Tab7
	Tab8
	Tab9
	Find
	NextAttention
	SplitRight
	SplitDown
	FocusLeft
	FocusDown
	FocusUp
	FocusRight
	Zoom
	ResizeMode
	CopyMode
	Park
	Memory
	Accept
	Dismiss
	Choose
	ResumeOffered
	RestoreOffered
	FocusSidebar
	ToggleSidebar
	Detach
	Quit
	Help
	SendPrefix
)

// Actions in the sidebar.
const (
	SidebarUp Action = iota + SendPrefix + 1
	SidebarDown
	SidebarPageUp
	SidebarPageDown
	SidebarFirst
	SidebarLast
	SidebarOpen
	SidebarPreview
	SidebarPark
	SidebarRemove
	SidebarUndo
	SidebarPin
	SidebarNote
	SidebarFilter
	SidebarAllFolders
	SidebarLeave
)

// Actions in copy mode.
const (
	CopyLeft Action = iota + SidebarLeave + 1
	CopyDown
	CopyUp
	CopyRight
	CopyNextWord
	CopyPreviousWord
	CopyWordEnd
	CopyLineStart
	CopyFirstNonBlank
	CopyLineEnd
	CopyTop
	CopyBottom
	CopyScreenTop
	CopyScreenMiddle
	CopyScreenBottom
	CopyScrollUp
	CopyScrollDown
	CopyHalfPageUp
	CopyHalfPageDown
	CopyPageUp
	CopyPageDown
	CopySelect
	CopySelectLines
	CopyYank
	CopySearchForward
	CopySearchBackward
	CopyNextMatch
	CopyPreviousMatch
	CopyLeave
)

// Actions while resizing.
const (
	ResizeLeft Action = iota + CopyLeave + 1
	ResizeDown
	ResizeUp
	ResizeRight
	ResizeLeave

	actionCount
)

// actions gives each action its name in the config file and its default keys.
var actions = [actionCount]struct{ name, keys string }{
	NewSession:     {"new_session", "c"},
	NewSessionIn:   {"new_session_in", "C"},
	NewShell:       {"new_shell", "t"},
	ClosePane:      {"close", "x"},
	Rename:         {"rename", ","},
	Restart:        {"restart", "R"},
	NextTab:        {"next_tab", "n"},
	PreviousTab:    {"previous_tab", "p"},
	Tab1:           {"tab_1", "1"},
	Tab2:           {"tab_2", "2"},
	Tab3:           {"tab_3", "3"},
	Tab4:           {"tab_4", "4"},
	Tab5:           {"tab_5", "5"},
	Tab6:           {"tab_6", "6"},
	Tab7:           {"tab_7", "7"},
	Tab8:           {"tab_8", "8"},
	Tab9:           {"tab_9", "9"},
	Find:           {"find", "g"},
	NextAttention:  {"next_attention", "a"},
	SplitRight:     {"split_right", "v"},
	SplitDown:      {"split_down", "-"},
	FocusLeft:      {"focus_left", "h left"},
	FocusDown:      {"focus_down", "j down"},
	FocusUp:        {"focus_up", "k up"},
	FocusRight:     {"focus_right", "l right"},
	Zoom:           {"zoom", "z"},
	ResizeMode:     {"resize_mode", "r"},
	CopyMode:       {"copy_mode", "["},
	Park:           {"park", "P"},
	Memory:         {"memory", "m"},
	Accept:         {"accept", "y"},
	Dismiss:        {"dismiss", "N"},
	Choose:         {"choose", "e"},
	ResumeOffered:  {"resume", "w"},
	RestoreOffered: {"restore", "o"},
	FocusSidebar:   {"focus_sidebar", "s"},
	ToggleSidebar:  {"toggle_sidebar", "b"},
	Detach:         {"detach", "d"},
	Quit:           {"quit", "q"},
	Help:           {"help", "?"},
	SendPrefix:     {"send_prefix", ""}, // Whatever the prefix is.

	SidebarUp:         {"up", "k up"},
	SidebarDown:       {"down", "j down"},
	SidebarPageUp:     {"page_up", "pgup"},
	SidebarPageDown:   {"page_down", "pgdn"},
	SidebarFirst:      {"first", "home"},
	SidebarLast:       {"last", "end"},
	SidebarOpen:       {"open", "enter"},
	SidebarPreview:    {"preview", "space"},
	SidebarPark:       {"park", "p"},
	SidebarRemove:     {"remove", "d"},
	SidebarUndo:       {"undo", "u"},
	SidebarPin:        {"pin", "*"},
	SidebarNote:       {"note", "e"},
	SidebarFilter:     {"filter", "/"},
	SidebarAllFolders: {"all_folders", "tab"},
	SidebarLeave:      {"leave", "esc"},

	CopyLeft:           {"left", "h left"},
	CopyDown:           {"down", "j down"},
	CopyUp:             {"up", "k up"},
	CopyRight:          {"right", "l right"},
	CopyNextWord:       {"next_word", "w"},
	CopyPreviousWord:   {"previous_word", "b"},
	CopyWordEnd:        {"word_end", "e"},
	CopyLineStart:      {"line_start", "0 home"},
	CopyFirstNonBlank:  {"first_non_blank", "^"},
	CopyLineEnd:        {"line_end", "$ end"},
	CopyTop:            {"top", "g"},
	CopyBottom:         {"bottom", "G"},
	CopyScreenTop:      {"screen_top", "H"},
	CopyScreenMiddle:   {"screen_middle", "M"},
	CopyScreenBottom:   {"screen_bottom", "L"},
	CopyScrollUp:       {"scroll_up", "ctrl+y"},
	CopyScrollDown:     {"scroll_down", "ctrl+e"},
	CopyHalfPageUp:     {"half_page_up", "ctrl+u"},
	CopyHalfPageDown:   {"half_page_down", "ctrl+d"},
	CopyPageUp:         {"page_up", "pgup ctrl+b"},
	CopyPageDown:       {"page_down", "pgdn ctrl+f"},
	CopySelect:         {"select", "v space"},
	CopySelectLines:    {"select_lines", "V"},
	CopyYank:           {"copy", "y enter"},
	CopySearchForward:  {"search_forward", "/"},
	CopySearchBackward: {"search_backward", "?"},
	CopyNextMatch:      {"next_match", "n"},
	CopyPreviousMatch:  {"previous_match", "N"},
	CopyLeave:          {"leave", "q esc ctrl+c"},

	ResizeLeft:  {"left", "h left"},
	ResizeDown:  {"down", "j down"},
	ResizeUp:    {"up", "k up"},
	ResizeRight: {"right", "l right"},
	ResizeLeave: {"leave", "enter esc"},
}

// Name returns the action's name in its scope's table of the config file.
func (a Action) Name() string { return actions[a].name }

// String returns the action's full key in the config file, such as "keys.copy.up".
func (a Action) String() string { return a.Scope().Section() + "." + a.Name() }

// Scope returns the one scope in which the action exists.
func (a Action) Scope() Scope {
	switch {
	case a >= ResizeLeft:
		return Resize
	case a >= CopyLeft:
		return Copy
	case a >= SidebarUp:
		return Sidebar
	}
	return AfterPrefix
}

// TabIndex returns 0 to 8 for Tab1 to Tab9.
func (a Action) TabIndex() (index int, ok bool) {
	if a < Tab1 || a > Tab9 {
		return 0, false
	}
	return int(a - Tab1), true
}

// Actions returns the actions of a scope, in the order for help and docs.
func Actions(scope Scope) []Action {
	var list []Action
	for a := NewSession; a < actionCount; a++ {
		if a.Scope() == scope {
			list = append(list, a)
		}
	}
	return list
}
