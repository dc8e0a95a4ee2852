// Package vt is a terminal emulator: bytes go in, cells come out.
//
// It has no lock, goroutine or clock. The caller uses a Terminal from one
// goroutine, sends what TakeReplies returns to the program, and calls EndSync
// when a synchronized frame has stayed open for too long.
//
// It follows xterm, but leaves out left and right margins, double-size lines,
// 8-bit controls, images and changes to the palette.
package vt

// MaxSize is the most columns or rows that a Terminal has. Sizes are clamped to it.
const MaxSize = 4096

// Options are the settings of a Terminal that no program can change.
type Options struct {
	// Scrollback is the number of rows kept after they leave the top; 0 keeps none.
	Scrollback int
	// Name is the answer to XTVERSION.
	Name string
	// Echo lists OSC payloads, such as "7501;?", that are answered with the same bytes.
	Echo []string
}

// Cursor is the cursor as it should be shown. X and Y count from 0.
type Cursor struct {
	X, Y    int
	Visible bool
	// Shape is the DECSCUSR parameter, 0 to 6; 0 is the user's default.
	Shape int
}

// position is a place on a screen. After the last column has been written x
// equals the number of columns, and the next character wraps.
type position struct{ x, y int }

// cursorState is what DECSC saves.
type cursorState struct {
	position
	pen      Cell    // the style and link of new text
	origin   bool    // DECOM
	graphics [2]bool // whether G0 and G1 are the line-drawing set
	shift    int     // which of the two is in use
}

// Terminal holds the screens, scrollback and modes of one program.
type Terminal struct {
	cursorState
	cols, rows  int
	top, bottom int     // the scroll region, both rows included
	screen      *screen // &main or &alt
	main, alt   screen
	mainCursor  position // where the main screen was left for the alternate one
	tabs        []bool

	modes     Modes
	noWrap    bool // DECAWM is off
	insert    bool // IRM
	newline   bool // LNM
	hidden    bool // DECTCEM is off
	shape     int
	frameDone bool // a synchronized frame has just ended

	parser   parser
	history  history
	scrolled int64
	links    linkTable
	widths   widthCache
	title    string
	titles   []string
	events   eventQueue
	replies  []byte
	held     []byte // replies that wait for SetHost
	host     *Host
	options  Options

	still    [][]byte // the packed rows of a still, which has no screen
	unpacked row      // the packed row that was last read
}

// New returns a blank terminal.
func New(cols, rows int, options Options) *Terminal {
	t := newTerminal(cols, rows, options)
	t.main.setHeight(t.rows)
	return t
}

// newTerminal returns a terminal whose screen has no rows yet.
func newTerminal(cols, rows int, options Options) *Terminal {
	t := &Terminal{cols: clampSize(cols), rows: clampSize(rows), options: options}
	t.screen = &t.main
	t.bottom = t.rows - 1
	t.history.limit = max(options.Scrollback, 0)
	t.fitTabs()
	return t
}

func clampSize(n int) int { return clamp(n, 1, MaxSize) }

func clamp(n, low, high int) int { return max(low, min(n, high)) }

// Size returns the number of columns and rows.
func (t *Terminal) Size() (cols, rows int) { return t.cols, t.rows }

// Cursor returns the cursor, which has a position even when it is hidden.
func (t *Terminal) Cursor() Cursor {
	return Cursor{X: min(t.x, t.cols-1), Y: t.y, Visible: !t.hidden, Shape: t.shape}
}

// Title returns the window title, as one line of plain text.
func (t *Terminal) Title() string { return t.title }

// Write interprets p, which may begin or end anywhere in a sequence or a
// character. It always takes all of p and never fails.
func (t *Terminal) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		rest = rest[t.WriteFrame(rest):]
	}
	return len(p), nil
}

// WriteFrame is like Write, but stops just after the end of a synchronized
// frame (mode 2026) and returns the number of bytes taken. Whenever
// Modes().Sync is false after it, the screen is whole and can be drawn.
func (t *Terminal) WriteFrame(p []byte) int {
	if t.still != nil {
		t.thaw()
	}
	t.frameDone = false
	return t.parse(p)
}

// softReset is DECSTR.
func (t *Terminal) softReset() {
	t.cursorState = cursorState{position: t.position}
	t.screen.saved = cursorState{}
	t.top, t.bottom = 0, t.rows-1
	t.noWrap, t.insert, t.hidden = false, false, false
	t.modes.AppCursor, t.modes.AppKeypad = false, false
}

// reset is RIS. It keeps the scrollback and the title.
func (t *Terminal) reset() {
	t.useAltScreen(false)
	t.softReset()
	t.position = position{}
	t.modes, t.newline, t.shape = Modes{}, false, 0
	t.main.keyboard, t.alt = nil, screen{}
	t.eraseRows(0, t.rows)
	t.tabs = t.tabs[:0]
	t.fitTabs()
}
