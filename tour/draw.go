package main

import (
	"fmt"
	"image/color"
	"slices"

	"github.com/fairkl/fairkl-go/fairkl"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/palette/moreland"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	height vg.Length = 230
	margin vg.Length = 8
)

var (
	blue, orange = color.RGBA{31, 119, 180, 255}, color.RGBA{230, 110, 10, 255}

	// The second curve is dashed and hollow, so that the first shows where they coincide.
	dashes  = [2][]vg.Length{nil, {4, 4}}
	markers = [2]draw.GlyphStyle{
		{Color: blue, Radius: 2.5, Shape: draw.CircleGlyph{}},
		{Color: orange, Radius: 4.5, Shape: draw.SquareGlyph{}},
	}
)

func init() { plot.DefaultFont.Variant = "Sans" }

type picture interface {
	width() vg.Length
	draw(draw.Canvas)
}

// row is pictures side by side.
type row[P picture] []P

func (r row[P]) width() vg.Length { return vg.Length(len(r)) * r[0].width() }

func (r row[P]) draw(c draw.Canvas) {
	tiles := draw.Tiles{Rows: 1, Cols: len(r)}
	for i, p := range r {
		p.draw(tiles.At(c, i, 0))
	}
}

// heatMap shows a Gram matrix of points.
type heatMap struct {
	title string
	k     fairkl.Matrix[float64]
}

// These make it a plotter.GridXYZ.
func (h heatMap) Dims() (cols, rows int) { return h.k.Cols, h.k.Rows }
func (h heatMap) X(j int) float64        { return points.Data[j] }
func (h heatMap) Y(i int) float64        { return points.Data[i] }
func (h heatMap) Z(j, i int) float64     { return h.k.At(i, j) }

func (heatMap) width() vg.Length { return 270 }

func (h heatMap) draw(c draw.Canvas) {
	// Grey is always 0, and all matrices within ±1 share one scale.
	limit := max(1, slices.Max(h.k.Data), -slices.Min(h.k.Data))
	colours := moreland.SmoothBlueRed()
	colours.SetMin(-limit)
	colours.SetMax(limit)

	cells := plotter.NewHeatMap(h, colours.Palette(255))
	cells.Min, cells.Max = -limit, limit
	p := newPlot(h.title, "x′", "x")
	p.Add(cells, cells) // the second coat hides the seams that antialiasing leaves
	p.X.Tick.Marker, p.Y.Tick.Marker = ticks(-2, -1, 0, 1, 2), ticks(-2, -1, 0, 1, 2)
	p.Y.Scale = plot.InvertedScale{Normalizer: plot.LinearScale{}} // the first row is on top
	const barWidth = 50
	left := draw.Crop(c, margin, -barWidth-2*margin, margin, -margin)
	p.Draw(left)

	bar := plot.New()
	bar.Add(&plotter.ColorBar{ColorMap: colours, Vertical: true})
	bar.HideX()
	bar.Y.Tick.Marker, bar.Y.Padding = ticks(-limit, 0, limit), 0
	beside := p.DataCanvas(left)
	beside.Min.X, beside.Max.X = left.Max.X+margin, c.Max.X-2*margin
	bar.Draw(beside)
}

// scatter shows pairs, under their statistics.
type scatter struct {
	title     string
	x, y      []float64
	hsic, cka float64
}

func (scatter) width() vg.Length { return 240 }

func (s scatter) draw(c draw.Canvas) {
	dots := must(plotter.NewScatter(pairs(s.x, s.y)))
	dots.GlyphStyle = draw.GlyphStyle{Color: blue, Radius: 1.5, Shape: draw.CircleGlyph{}}
	p := newPlot(fmt.Sprintf("%s\nHSIC %.3f, CKA %.2f", s.title, s.hsic, s.cka), "x", "y")
	p.Add(dots)
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Min, axis.Max, axis.Tick.Marker = -4, 4, ticks(-4, -2, 0, 2, 4)
	}
	p.Draw(inset(c))
}

// chart shows two curves over the same x.
type chart struct {
	title, xLabel, yLabel string
	logX, logY            bool
	x                     []float64
	curves                [2]curve
}

type curve struct {
	name string
	y    []float64
}

func (chart) width() vg.Length { return 380 }

func (ch chart) draw(c draw.Canvas) {
	p := newPlot(ch.title, ch.xLabel, ch.yLabel)
	for i, marker := range markers {
		line := must(plotter.NewLine(pairs(ch.x, ch.curves[i].y)))
		line.LineStyle = draw.LineStyle{Color: marker.Color, Width: 1.5, Dashes: dashes[i]}
		dots := &plotter.Scatter{XYs: line.XYs, GlyphStyle: marker}
		p.Add(line, dots)
		p.Legend.Add(ch.curves[i].name, line, dots)
	}
	// The legend takes the top corner that the curves leave free.
	first := ch.curves[0].y
	p.Legend.Top, p.Legend.Left = true, first[0] < first[len(first)-1]
	p.Legend.Padding, p.Legend.YPosition = 3, draw.PosCenter
	p.X.Tick.Marker, p.Y.Tick.Marker = ticks(ch.x...), ticks(0, 0.25, 0.5, 0.75, 1)
	if ch.logX {
		p.X.Scale = plot.LogScale{}
	}
	if ch.logY {
		p.Y.Scale, p.Y.Tick.Marker = plot.LogScale{}, ticks(0.03, 0.1, 0.3)
		p.Y.Min = min(p.Y.Min, 0.03)
	} else {
		p.Y.Max = max(p.Y.Max, 1)
	}
	p.Draw(inset(c))
}

func newPlot(title, xLabel, yLabel string) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = title, xLabel, yLabel
	p.Title.Padding = margin
	return p
}

func inset(c draw.Canvas) draw.Canvas { return draw.Crop(c, margin, -margin, margin, -margin) }

func ticks(values ...float64) (marks plot.ConstantTicks) {
	for _, v := range values {
		marks = append(marks, plot.Tick{Value: v, Label: fmt.Sprint(v)})
	}
	return marks
}

func pairs(x, y []float64) plotter.XYs {
	xys := make(plotter.XYs, len(x))
	for i := range xys {
		xys[i] = plotter.XY{X: x[i], Y: y[i]}
	}
	return xys
}
