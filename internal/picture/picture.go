// Package picture draws the command's heat maps and histograms.
package picture

import (
	"image/color"
	"io"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Formats are those that Write takes.
var Formats = []string{"png", "svg"}

// A Picture is a [HeatMap] or a [Histogram].
type Picture interface {
	size() (width, height vg.Length)
	draw(draw.Canvas)
}

const margin vg.Length = 10

const dotsPerInch = 144

func init() { plot.DefaultFont.Variant = "Sans" }

// Write draws p in one of the Formats.
func Write(w io.Writer, p Picture, format string) error {
	width, height := p.size()
	var canvas vg.CanvasWriterTo = portableSVG{vgsvg.New(width, height)}
	if format == "png" {
		canvas = boxingPNG{vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(dotsPerInch))}}
	}
	page := draw.New(canvas)
	page.SetColor(color.White)
	page.Fill(page.Rectangle.Path())
	p.draw(draw.Crop(page, margin, -margin, margin, -margin))
	_, err := canvas.WriteTo(w)
	return err
}

func newPlot(title, xLabel, yLabel string) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.Title.Padding, p.BackgroundColor = title, margin, nil
	p.X.Label.Text, p.Y.Label.Text = label(xLabel, 60), label(yLabel, 60)
	p.X.Label.Padding, p.Y.Label.Padding = margin/2, margin/2
	return p
}

// label makes one line of a user's text, of at most so many characters. The middle
// goes, since paths and layers' names differ at either end.
func label(text string, most int) string {
	runes := []rune(strings.Map(func(r rune) rune {
		if strconv.IsGraphic(r) {
			return r
		}
		return '?'
	}, text))
	if len(runes) <= most {
		return string(runes)
	}
	return string(runes[:most/2-1]) + "…" + string(runes[len(runes)-most/2:])
}

// roundTicks marks multiples of 1, 2 or 5 times a power of ten. Values are
// drawn as fractions of unit, which keeps any magnitude within the library's reach.
type roundTicks struct {
	unit  float64
	whole bool
}

func (t roundTicks) Ticks(least, greatest float64) (ticks []plot.Tick) {
	const wanted = 7
	rough := (greatest - least) / wanted * t.unit
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, factor := range []float64{2, 2.5, 2} {
		if step < rough {
			step *= factor
		}
	}
	if t.whole {
		step = max(step, 1)
	}
	first := math.Ceil(least * (t.unit / step))
	for i := range wanted + 1 {
		if at := (first + float64(i)) * (step / t.unit); at <= greatest*(1+1e-9) {
			ticks = append(ticks, plot.Tick{Value: at, Label: strconv.FormatFloat((first+float64(i))*step+0, 'g', 7, 64)})
		}
	}
	return ticks
}
