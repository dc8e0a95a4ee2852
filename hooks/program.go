// Package hooks holds all that parkmux knows of the programs in its panes.
//
// The rest of parkmux sees a Program, and an Agent for each of its processes.
// Claude Code meets them in hooks/claude, and a shell in hooks/shell.
package hooks

import (
	"encoding/json"
	"errors"
	"image"

	"github.com/parkmux/parkmux/hooks/draft"
	"github.com/parkmux/parkmux/panes"
	"github.com/parkmux/parkmux/panes/loop"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/procmem"
	"github.com/parkmux/parkmux/store"
)

// Program is what a pane can run.
type Program interface {
	// Review brings what is stored of a stopped session in step with what has happened to it since.
	// erased means that its text is out of date, and must not be stored again. It blocks.
	Review(lease *store.Lease, record store.Record) (reviewed store.Record, erased bool, err error)
	// Prepare makes all ready for a reviewed session to be woken from a terminal with env, or gives an *Obstacle. It blocks.
	Prepare(lease *store.Lease, record store.Record, env []string, consent Consent) (Prepared, error)
	// Blame returns the *Obstacle behind a wake that ended before it was up, or else that exit.
	Blame(record store.Record, consent Consent, exit *EarlyExit) error
	// Start returns the command to run, and the agent that will follow it.
	Start(Launch) (panes.Command, Agent, error)
	// Rejected takes what a process printed that exited before it was up, and
	// reports whether Start will now try another way.
	Rejected(printed string) bool
	// Adopt goes on from what an agent in another parkmux exported.
	Adopt(record store.Record, exported json.RawMessage) (Agent, error)
	// Preview returns a last screen with a draft drawn in, for a pane of that size.
	Preview(screen *vt.Terminal, size image.Point, typed store.Draft) *vt.Terminal
}

// Launch is a start or a wake.
type Launch struct {
	// Record has only its folder set for a start.
	Record store.Record
	Wake   bool
	Args   []string // of a start
	Env    []string
	// Enters means that Env was made in another folder.
	Enters bool
	Socket string // the pane's
}

// Prepared is what a wake starts from.
type Prepared struct {
	Record store.Record
	Env    []string
	// GoneDirs are added folders that no longer exist. To do without them loosens nothing.
	GoneDirs []string
}

// Agent follows one process. It belongs to the pane's loop, where it calls each
// done exactly once, unless Stop or Export comes first.
type Agent interface {
	// Attach gives it the process, before any other call.
	Attach(Pane)
	// Output and Event follow what the process has written.
	Output()
	Event(vt.Event)
	// Typed follows a key that goes straight to the process.
	Typed(draft.Key)
	// Serve answers a call that came to the pane's socket from the program's side.
	Serve(Call)
	// Refresh looks at the process again, and calls Changed.
	Refresh()
	// Report says how things stood at the last look.
	Report() Report
	// Picture returns a still of the screen that is fit to be kept.
	Picture() *vt.Terminal
	// Do carries out an order. It takes one at a time.
	Do(order Order, done func(error))
	// Rename tells it the names that the session has in parkmux.
	Rename(given, automatic string)
	// Stop ends all that runs in the pane, and brings the Report up to date for the last time.
	Stop(done func(freed uint64, err error))
	// Export lets go of its callers, and returns what Adopt needs. It goes on at the next Attach.
	Export() json.RawMessage
}

// Pane is an agent's way to its process, and to parkmux.
type Pane struct {
	*panes.Pane
	Loop   *loop.Loop
	Socket string
	// Changed says that the Report may be different.
	Changed func()
	Signal  func(Signal)
	// Holder says where else a conversation is running, or returns "". It blocks.
	Holder func(store.ID) string
}

// Call is a request from a process of this user.
type Call struct {
	Caller procmem.Process
	Path   string
	Body   []byte
	// Reply must be called once. It does not block.
	Reply func(body []byte)
}

// Order is one of the types below.
type Order interface{ order() }

type (
	// Settle waits until the Report shows the effect of every key so far.
	Settle struct{}
	// Put makes the prompt hold exactly this. It can be repeated.
	Put struct{ Draft store.Draft }
	// Submit sends what the prompt holds.
	Submit struct{}
)

func (Settle) order() {}
func (Put) order()    {}
func (Submit) order() {}

var (
	// ErrCovered is an order that a dialog stood in the way of. It has no later effect.
	ErrCovered = errors.New("a dialog covers the prompt")
	// ErrNoAnswer is an order that was not seen to take effect. It still may.
	ErrNoAnswer = errors.New("the program does not answer")
)

// Signal is something that happened in the process: one of the types below.
type Signal interface{ signal() }

type (
	// Prompted means that a person's prompt has entered the conversation.
	Prompted struct{}
	// Finished means that a turn has ended and no other follows.
	Finished struct{}
	// ParkAsked is /park.
	ParkAsked struct{ Note string }
	// SaveAsked is /save, or /save list.
	SaveAsked struct{ List bool }
	// Suspended means that Ctrl+Z was undone.
	Suspended struct{}
	// NotRewound means that a wake could not apply a rewind again.
	NotRewound struct{}
	// ModeLoosened means that it has woken in a looser permission mode than it had.
	ModeLoosened struct{ Was string }
)

func (Prompted) signal()     {}
func (Finished) signal()     {}
func (ParkAsked) signal()    {}
func (SaveAsked) signal()    {}
func (Suspended) signal()    {}
func (NotRewound) signal()   {}
func (ModeLoosened) signal() {}
