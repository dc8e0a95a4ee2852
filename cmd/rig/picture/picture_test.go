//go:build peers

// The tag stands for the font, which a fresh machine may lack.

package picture

import (
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/parkmux/parkmux/cmd/rig/outer"
)

func TestSaveDrawsEachCell(t *testing.T) {
	screen := outer.Render(outer.Options{Cols: 8, Rows: 2, Light: true}, []byte("\x1b[?25lA❯✳●─█ \r\n\x1b[48;2;1;2;3m "))
	path := filepath.Join(t.TempDir(), "screen.png")
	if err := Save(path, screen); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	picture, err := png.Decode(file)
	if err != nil {
		t.Fatal(err)
	}

	for column, cell := range screen.Cells[0] {
		inked, box := false, cellBox(column, 0).Inset(2)
		for y := box.Min.Y; y < box.Max.Y; y++ {
			for x := box.Min.X; x < box.Max.X; x++ {
				inked = inked || picture.At(x, y) != color.RGBA{0xff, 0xff, 0xff, 0xff}
			}
		}
		if inked != (cell.Text != " ") {
			t.Errorf("the cell of %q: inked = %v", cell.Text, inked)
		}
	}
	if corner := cellBox(0, 1).Min; picture.At(corner.X, corner.Y) != (color.RGBA{1, 2, 3, 0xff}) {
		t.Errorf("background = %v", picture.At(corner.X, corner.Y))
	}
}
