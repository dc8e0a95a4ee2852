package ui

import (
	"image"
	"slices"
)

// Rules draws lines one cell thick, with a joint wherever one ends against another.
func (c *Canvas) Rules(across, down []image.Rectangle) {
	draw := func(rules, crossing []image.Rectangle, side image.Point, glyphs [4]string) {
		for _, rule := range rules {
			for y := rule.Min.Y; y < rule.Max.Y; y++ {
				for x := rule.Min.X; x < rule.Max.X; x++ {
					at, joint := image.Pt(x, y), 0
					if slices.ContainsFunc(crossing, at.Sub(side).In) {
						joint |= 1
					}
					if slices.ContainsFunc(crossing, at.Add(side).In) {
						joint |= 2
					}
					c.frame.Set(x, y, glyphs[joint], 1, c.Theme.resolve(Dim))
				}
			}
		}
	}
	draw(across, down, image.Pt(0, 1), [...]string{"─", "┴", "┬", "┼"})
	draw(down, across, image.Pt(1, 0), [...]string{"│", "┤", "├", "┼"})
}
