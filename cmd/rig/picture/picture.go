// Package picture draws a terminal's screen as an image, with the system's
// DejaVu Sans Mono. Emoji come out in one colour.
package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"strings"
	"unicode"

	"github.com/parkmux/parkmux/cmd/rig/outer"
	"github.com/parkmux/parkmux/panes/vt"
	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"
)

// In pixels. At this size the font's box-drawing lines meet.
const (
	fontSize   = 20
	cellWidth  = 12
	cellHeight = 24
	baseline   = 19
	margin     = 12
)

// Save writes the screen to a PNG file.
func Save(path string, screen outer.Screen) error {
	fonts, err := loadFonts()
	if err != nil {
		return err
	}
	c := canvas{image.NewRGBA(image.Rect(0, 0, screen.Cols*cellWidth+2*margin, screen.Rows*cellHeight+2*margin)), fonts}
	foreground, background := screen.Colors(vt.Style{})
	c.fill(c.Bounds(), background)
	// All backgrounds go first, as a glyph may reach into its neighbour.
	eachCell(screen, func(box image.Rectangle, cell vt.CellInfo) {
		_, paper := screen.Colors(cell.Style)
		c.fill(box, paper)
	})
	eachCell(screen, func(box image.Rectangle, cell vt.CellInfo) {
		ink, _ := screen.Colors(cell.Style)
		c.drawCell(box, cell, ink)
	})
	if screen.Cursor.Visible {
		box := cellBox(screen.Cursor.X, screen.Cursor.Y)
		box.Max.X = box.Min.X + 2
		c.fill(box, foreground)
	}
	var file bytes.Buffer
	if err := png.Encode(&file, c.RGBA); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o644)
}

func cellBox(x, y int) image.Rectangle {
	return image.Rect(0, 0, cellWidth, cellHeight).Add(image.Pt(margin+x*cellWidth, margin+y*cellHeight))
}

// eachCell visits every grapheme with the box that it covers.
func eachCell(screen outer.Screen, visit func(image.Rectangle, vt.CellInfo)) {
	for y, row := range screen.Cells {
		for x, cell := range row {
			box := cellBox(x, y)
			box.Max.X = box.Min.X + cell.Width*cellWidth
			if cell.Width > 0 {
				visit(box, cell)
			}
		}
	}
}

type canvas struct {
	*image.RGBA
	fonts *fonts
}

func (c canvas) fill(box image.Rectangle, ink color.RGBA) {
	draw.Draw(c.RGBA, box, image.NewUniform(ink), image.Point{}, draw.Src)
}

func (c canvas) drawCell(box image.Rectangle, cell vt.CellInfo, ink color.RGBA) {
	attrs := cell.Style.Attrs
	for i, r := range strings.ReplaceAll(cell.Text, "⎿", "└") { // No font has the first at a cell's size.
		// What follows the first character is drawn only if it is an accent.
		accent := unicode.Is(unicode.Mn, r) && !unicode.Is(unicode.Variation_Selector, r)
		if (i == 0 || accent) && !c.drawBlock(box, r, ink) {
			face := c.fonts.faceFor(r, attrs&vt.Bold != 0, attrs&vt.Italic != 0)
			advance, _ := face.GlyphAdvance(r)
			dot := fixed.P(box.Min.X+(box.Dx()-advance.Round())/2, box.Min.Y+baseline)
			(&font.Drawer{Dst: c.RGBA, Src: image.NewUniform(ink), Face: face, Dot: dot}).DrawString(string(r))
		}
	}
	rule := func(y int) { c.fill(image.Rect(box.Min.X, box.Min.Y+y, box.Max.X, box.Min.Y+y+1), ink) }
	if attrs&vt.UnderlineMask != 0 {
		rule(baseline + 2)
	}
	if attrs&vt.Strike != 0 {
		rule(cellHeight / 2)
	}
}

// quadrants has a bit for each quarter of the cell, in reading order.
var quadrants = map[rune]int{
	'▘': 1, '▝': 2, '▀': 3, '▖': 4, '▌': 5, '▞': 6, '▛': 7, '▗': 8,
	'▚': 9, '▐': 10, '▜': 11, '▄': 12, '▙': 13, '▟': 14, '█': 15,
}

// drawBlock draws r if it is a block element. Taken from the font, they would
// leave seams between cells.
func (c canvas) drawBlock(box image.Rectangle, r rune, ink color.RGBA) bool {
	for i := range 4 {
		if quadrants[r]>>i&1 != 0 {
			quarter := image.Rect(0, 0, cellWidth/2, cellHeight/2)
			c.fill(quarter.Add(box.Min).Add(image.Pt(i%2*cellWidth/2, i/2*cellHeight/2)), ink)
		}
	}
	return quadrants[r] != 0
}
