package picture

import (
	"image"
	"reflect"
	"testing"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
)

func TestMissingCharactersAreBoxes(t *testing.T) {
	drawn := func(text string) image.Image {
		c := boxingPNG{vgimg.PngCanvas{Canvas: vgimg.New(60, 20)}}
		c.FillString(font.DefaultCache.Lookup(plot.DefaultFont, 12), vg.Point{X: 5, Y: 5}, text)
		return c.Image()
	}
	if boxes := drawn("□□"); !reflect.DeepEqual(drawn("层一"), boxes) || reflect.DeepEqual(drawn("  "), boxes) || reflect.DeepEqual(drawn("Яλ"), boxes) {
		t.Error("the boxes do not stand for just the characters that the font lacks")
	}
}
