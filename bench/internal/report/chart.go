package report

import (
	"errors"
	"fmt"
	"image/color"
	"math"
	"os"
	"strings"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

// The blue and the orange of Okabe and Ito's palette, which colour-blind readers can tell apart.
var (
	goMark     = draw.GlyphStyle{Color: color.RGBA{0, 114, 178, 255}, Radius: 4.5, Shape: draw.CircleGlyph{}}
	pythonMark = draw.GlyphStyle{Color: color.RGBA{230, 159, 0, 255}, Radius: 4, Shape: draw.PyramidGlyph{}}
	targetMark = draw.GlyphStyle{Color: color.Gray{70}, Radius: 7, Shape: tickGlyph{}}
)

// chart draws each workload's ratios on a logarithmic axis, where a loss is left of 1.
func (t *Table) chart(path string, reused bool) error {
	plot.DefaultFont = font.Font{Typeface: "Liberation", Variant: "Sans"}
	p := plot.New()
	p.Title.Text = fmt.Sprintf("Speed over the best peer: %s\nGeometric mean from Go: %s", t.title(), times(stat.GeometricMean(t.ratios("go"), nil)))
	if reused {
		p.Title.Text += " (tuning only: peers reused)"
	}
	p.Title.Padding = 8

	var fromGo, fromPython, targets plotter.XYs
	var names plot.ConstantTicks
	least, most := 1.0, 1.0
	for i, row := range t.Rows {
		y := float64(-i)
		mark := func(points *plotter.XYs, ratio float64) {
			if ratio > 0 {
				*points, least, most = append(*points, plotter.XY{X: ratio, Y: y}), min(least, ratio), max(most, ratio)
			}
		}
		names = append(names, plot.Tick{Value: y, Label: strings.ReplaceAll(row.Workload, "/", " ")})
		target, _ := row.verdictOverBest("go")
		mark(&targets, target.Ratio)
		mark(&fromGo, row.ratio("go"))
		mark(&fromPython, row.ratio("python"))
	}

	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{220}, color.Gray{235}
	bottom := 0.4 - float64(len(t.Rows))
	parity := &plotter.Line{XYs: plotter.XYs{{X: 1, Y: bottom}, {X: 1, Y: 0.6}}, LineStyle: plotter.DefaultLineStyle}
	p.Add(grid, parity)
	legend := plot.NewLegend()
	legend.Top, legend.YOffs, legend.Padding = true, -40, 8
	for _, s := range []struct {
		label  string
		points plotter.XYs
		style  draw.GlyphStyle
	}{{"Go's target", targets, targetMark}, {"Go", fromGo, goMark}, {"Python", fromPython, pythonMark}} {
		if len(s.points) > 0 {
			scatter := &plotter.Scatter{XYs: s.points, GlyphStyle: s.style}
			p.Add(scatter)
			legend.Add(s.label, scatter)
		}
	}
	p.X.Min, p.X.Max = least/1.25, most*1.25
	p.X.Scale, p.X.Tick.Marker, p.Y.Tick.Marker = plot.LogScale{}, ratioTicks(p.X.Min, p.X.Max), names
	p.Y.Width, p.Y.Tick.Length = 0, 0

	const margin, legendWidth = 10, 95
	image := vgimg.NewWith(vgimg.UseWH(9*vg.Inch, vg.Length(90+19*len(t.Rows))), vgimg.UseDPI(144))
	canvas := draw.Crop(draw.New(image), margin, -margin, margin, -margin)
	p.Draw(draw.Crop(canvas, 0, -legendWidth, 0, 0))
	legend.Draw(canvas)
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = vgimg.PngCanvas{Canvas: image}.WriteTo(file)
	return errors.Join(err, file.Close())
}

func ratioTicks(least, most float64) (ticks plot.ConstantTicks) {
	for decade := -2; decade <= 3; decade++ {
		for _, digit := range []float64{1, 2, 5} {
			if ratio := digit * math.Pow10(decade); least <= ratio && ratio <= most {
				ticks = append(ticks, plot.Tick{Value: ratio, Label: fmt.Sprintf("%g×", ratio)})
			}
		}
	}
	return ticks
}

// tickGlyph is a short upright line.
type tickGlyph struct{}

func (tickGlyph) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	c.StrokeLine2(draw.LineStyle{Color: style.Color, Width: 1.5}, at.X, at.Y-style.Radius, at.X, at.Y+style.Radius)
}
