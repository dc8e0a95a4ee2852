package plugin

// These types are those of mod/hooks/register.ts. A running mod goes on talking
// to newer versions of parkmux, so they only ever gain fields and kinds.

// The paths that the plugin posts to.
const (
	EventsPath = "/events"
	OrdersPath = "/orders" // held open until there are any
	LoadPath   = "/load"   // Claude Code waits a second for the Reply
	HookPath   = "/hook"
)

// Box is the prompt's text, with a label for each attachment.
type Box struct {
	Text   string `json:"text"`
	Cursor int    `json:"cursor"` // in UTF-16 code units
}

// Batch is the body at EventsPath. It may repeat events that came before.
type Batch struct {
	// Run changes when the mod is loaded again, and its numbers start afresh.
	Run    string     `json:"run"`
	Events []ModEvent `json:"events"`
}

// EventKind says which fields of a ModEvent are set.
type EventKind string

// The kinds of ModEvent.
const (
	Snapshot    EventKind = "snapshot" // ID to PluginRoot, Box and Status
	BoxChanged  EventKind = "box"
	StateChange EventKind = "state"
	Prompt      EventKind = "prompt"  // Text, Origin, Command and Dropped, once the user's hooks have run
	Command     EventKind = "command" // Command, once it has run, or if Ours with its arguments as Text
	Rewound     EventKind = "rewound" // Text is the last message kept, if any
	End         EventKind = "end"     // Text is the reason
	Done        EventKind = "done"    // Order and Error
)

// ModEvent is something that the mod has seen.
type ModEvent struct {
	N    int       `json:"n"`
	Kind EventKind `json:"kind"`

	ID           string `json:"id"`
	Model        string `json:"model"`
	ModelSetting string `json:"modelSetting"`
	Fast         *bool  `json:"fast"`
	Thinking     *bool  `json:"thinking"`
	Transcript   string `json:"transcript"`
	PluginRoot   string `json:"pluginRoot"`

	// Box is nil in a Snapshot that an edit has overtaken.
	Box *Box `json:"box"`
	// Changed marks a change that was no edit, which older releases do not report.
	Changed bool   `json:"changed"`
	Status  string `json:"status"`

	Text    string `json:"text"`
	Origin  string `json:"origin"`
	Command string `json:"command"`
	Dropped bool   `json:"dropped"`
	Ours    bool   `json:"ours"`

	Order int    `json:"order"`
	Error string `json:"error"`
}

// OrderKind says which fields of an Order are set.
type OrderKind string

// The kinds of Order.
const (
	Read   OrderKind = "read" // answered by a Snapshot
	Fill   OrderKind = "fill"
	Rewind OrderKind = "rewind" // Text is the last message to keep
	Run    OrderKind = "run"    // the command Name, with the arguments Text
)

// Order is something for the mod to do. Each ends in a Done, in order.
type Order struct {
	ID   int       `json:"id"`
	Kind OrderKind `json:"kind"`
	Box  *Box      `json:"box,omitempty"`
	Name string    `json:"name,omitzero"`
	Text string    `json:"text"`
}

// SlashCommand is one for the mod to add. CommandsVariable holds a list of them.
type SlashCommand struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Hint        string `json:"argumentHint"`
	// Unreachable is shown if it is run and parkmux does not answer.
	Unreachable string `json:"unreachable"`
}

// Load is the body at LoadPath: a conversation that the user is about to resume.
type Load struct {
	ID string `json:"id"`
}

// Reply answers the mod.
type Reply struct {
	// Stranger tells a Claude Code that is not the pane's own to stop calling.
	Stranger bool    `json:"stranger,omitzero"`
	Orders   []Order `json:"orders,omitempty"`
	// Skip is why a conversation is not to be resumed.
	Skip string `json:"skip,omitzero"`
}
