package ui

import (
	"image"

	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/text"
)

const (
	tallestWithField = 24
	wheelRows        = 3
)

// CloseDialog is a dialog's last command. Then is what was chosen in it, if anything.
type CloseDialog struct{ Then Command }

// DialogClick is a click in a dialog, for its Click.
type DialogClick struct {
	// Only one of these is set.
	row    *int
	scroll int
	key    keys.Key
	action *keys.Action
}

// Dialog is a framed list over the panes.
type Dialog struct {
	// Yields means that typing closes it, and reaches the pane.
	Yields bool

	heading string
	width   int // that it would like, inside its frame
	body    body
	field   *field // if not nil, it stands above the list and takes the typing
	buttons []button
	list    table
	page    int
}

// body is the rows of one kind of dialog.
type body interface {
	// layout returns the number of rows at a width.
	layout(width int) int
	line(row int) Line
}

// chooser is a body that has a cursor.
type chooser interface {
	body
	// choose acts on a row, for Enter, Space or a click.
	choose(row int) Command
}

// keyTaker is a body with keys of its own, which come before the dialog's.
type keyTaker interface {
	key(key keys.Key, cursor int) (command Command, used bool)
}

func newDialog(heading string, width int, b body, buttons ...button) *Dialog {
	_, hasCursor := b.(chooser)
	buttons = append(buttons, button{key: "Esc", label: text.Close.String(), click: CloseDialog{}})
	return &Dialog{heading: heading, width: width, body: b, buttons: buttons, list: newTable(hasCursor, nil), page: 1}
}

func enterButton(label string) button {
	return button{key: "Enter", label: label, click: DialogClick{key: keys.Key{Code: keys.Enter}}}
}

// Width returns the columns that the dialog would like, its frame included.
func (d *Dialog) Width() int { return d.width + FrameColumns }

// Draw draws the dialog in the middle of an area, as small as its content allows.
func (d *Dialog) Draw(c *Canvas, in image.Rectangle) {
	size := image.Pt(min(d.Width(), in.Dx()), min(tallestWithField, in.Dy()))
	count := d.body.layout(size.X - FrameColumns)
	if d.list.rows.count = count; d.field == nil { // with a field, the size holds still as the list changes
		size.Y = min(count+FrameRows+2, in.Dy())
	}
	corner := in.Min.Add(in.Size().Sub(size).Div(2))
	inner := drawFrame(c, image.Rectangle{corner, corner.Add(size)}, d.heading)
	if d.field != nil && !inner.Empty() {
		d.field.draw(c, inner.Min.X, inner.Max.X, inner.Min.Y)
		if inner.Min.Y++; inner.Dy() > 8 {
			inner.Min.Y++
		}
	}
	footer := inner.Dy() > 3
	if footer {
		inner.Max.Y -= 2
	}
	d.page = max(inner.Dy(), 1)
	d.drawRows(c, inner)
	if footer {
		line := Line{Left: buttonRow(d.buttons...)}
		if d.list.top() > 0 {
			line.Right = append(line.Right, Span{" ↑ ", Bold, DialogClick{scroll: -d.page}})
		}
		if d.list.top()+d.page < count {
			line.Right = append(line.Right, Span{" " + text.MoreBelow.String(), Bold, DialogClick{scroll: d.page}})
		}
		c.Line(inner.Min.X, inner.Max.X, inner.Max.Y+1, line)
	}
}

func (d *Dialog) drawRows(c *Canvas, area image.Rectangle) {
	_, hasCursor := d.body.(chooser)
	if hasCursor {
		d.list.setCursor(max(min(d.list.cursor(), d.list.rows.count-1), 0))
	}
	d.list.draw(c, area, func(row, y int) {
		line := d.body.line(row)
		if hasCursor {
			c.OnClick(image.Rect(area.Min.X, y, area.Max.X, y+1), DialogClick{row: &row})
			if row == d.list.cursor() {
				line.base = selected
			}
		}
		c.Line(area.Min.X, area.Max.X, y, line)
	})
	if d.list.rows.count == 0 && !area.Empty() {
		c.Line(area.Min.X, area.Max.X, area.Min.Y, Plain(text.NoMatch.String(), Dim))
	}
}

// Input takes a key or a part of a paste.
func (d *Dialog) Input(t keys.Token) Command {
	if taker, ok := d.body.(keyTaker); ok {
		if command, used := taker.key(t.Key, d.list.cursor()); used {
			return command
		}
	}
	is := func(code rune) bool { return t.Key.Is(keys.Key{Code: code}) }
	letter := func(code rune) bool { return d.field == nil && is(code) }
	ctrl := func(code rune) bool { return t.Key.Is(keys.Key{Code: code, Mods: keys.Ctrl}) }
	_, hasCursor := d.body.(chooser)
	switch {
	case is(keys.Up), letter('k'), ctrl('p'):
		d.move(-1)
	case is(keys.Down), letter('j'), ctrl('n'):
		d.move(1)
	case is(keys.PgUp):
		d.move(-d.page)
	case is(keys.PgDn):
		d.move(d.page)
	case hasCursor && (is(keys.Enter) || letter(' ')):
		return d.choose(d.list.cursor())
	case IsCancel(t.Key), letter('q'), is(keys.Enter):
		return CloseDialog{}
	case d.field != nil:
		d.field.edit(t)
		d.list.setCursor(0)
	}
	return nil
}

// Click takes a click.
func (d *Dialog) Click(click DialogClick) Command {
	switch {
	case click.row != nil:
		d.list.setCursor(*click.row)
		return d.choose(*click.row)
	case click.scroll != 0:
		d.move(click.scroll)
		return nil
	case click.action != nil:
		if m, ok := d.body.(*Menu); ok {
			return m.act(*click.action, d.list.cursor())
		}
		return nil
	}
	return d.Input(keys.Token{Key: click.key})
}

// Wheel moves a cursor by a row for each notch, and a list that has none faster.
func (d *Dialog) Wheel(notches int) {
	if _, hasCursor := d.body.(chooser); !hasCursor {
		notches *= wheelRows
	}
	d.move(notches)
}

func (d *Dialog) move(rows int) {
	if _, hasCursor := d.body.(chooser); hasCursor {
		d.recount()
	}
	d.list.move(rows)
}

// recount follows a change of a chooser's rows that has not been drawn yet.
func (d *Dialog) recount() { d.list.rows.count = d.body.layout(d.width) }

func (d *Dialog) choose(row int) Command {
	b, hasCursor := d.body.(chooser)
	if !hasCursor {
		return nil
	}
	if d.recount(); row < 0 || row >= d.list.rows.count {
		return nil
	}
	return b.choose(row)
}

// Paragraph is text for NewTextDialog. Only plain text is wrapped.
type Paragraph struct {
	Text  string
	Style Style
}

// NewTextDialog returns a dialog that is only to be read.
func NewTextDialog(heading string, width int, paragraphs ...Paragraph) *Dialog {
	return newDialog(heading, width, &page{fill: func(width int) (lines []Line) {
		for _, p := range paragraphs {
			if p.Style == 0 {
				lines = append(lines, Wrapped(p.Text, width)...)
			} else {
				lines = append(lines, Plain(p.Text, p.Style))
			}
		}
		return lines
	}})
}

// page is a body whose lines depend only on the width.
type page struct {
	fill  func(width int) []Line
	lines []Line
}

func (p *page) line(row int) Line { return p.lines[row] }

func (p *page) layout(width int) int {
	p.lines = p.fill(width)
	return len(p.lines)
}
