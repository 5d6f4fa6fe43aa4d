package picture

import (
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
)

// boxingPNG draws a box for each character that its font lacks, where the canvas would leave a blank.
type boxingPNG struct{ vgimg.PngCanvas }

func (c boxingPNG) FillString(face font.Face, at vg.Point, text string) {
	c.PngCanvas.FillString(face, at, strings.Map(func(r rune) rune {
		if glyph, _ := face.Face.GlyphIndex(nil, r); glyph == 0 {
			return '□'
		}
		return r
	}, text))
}
