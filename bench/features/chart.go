package main

import (
	"errors"
	"fmt"
	"image/color"
	"math"
	"os"
	"runtime"

	"github.com/klauspost/cpuid/v2"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/fairkl/fairkl-go/fairkl"
)

// A panel has a curve for each method.
type panel struct {
	title  string
	curves [][]point
}

// The colours are from Okabe and Ito's palette, which colour-blind readers can tell apart.
var marks = []draw.GlyphStyle{
	{Color: color.RGBA{0, 114, 178, 255}, Radius: 3, Shape: draw.CircleGlyph{}},
	{Color: color.RGBA{230, 159, 0, 255}, Radius: 3.5, Shape: draw.PyramidGlyph{}},
	{Color: color.RGBA{0, 158, 115, 255}, Radius: 3, Shape: draw.BoxGlyph{}},
}

func drawChart(path string, panels []panel) error {
	plot.DefaultFont = font.Font{Typeface: "Liberation", Variant: "Sans"}
	const margin, captionHeight = 10, 26
	image := vgimg.NewWith(vgimg.UseWH(12*vg.Inch, 4.4*vg.Inch), vgimg.UseDPI(144))
	canvas := draw.Crop(draw.New(image), margin, -margin, margin, -margin)
	tiles := draw.Tiles{Rows: 1, Cols: len(panels), PadX: 2 * margin, PadBottom: captionHeight}
	for i, p := range panels {
		p.plot(i == 0).Draw(tiles.At(canvas, i, 0))
	}
	canvas.FillText(plot.NewLegend().TextStyle, canvas.Min, fmt.Sprintf(
		"The number of features doubles from mark to mark, from %d. float32, batches of %d rows, %d threads of %s, %s.",
		fewestFeatures, timedRows, runtime.GOMAXPROCS(0), cpuid.CPU.BrandName, must(fairkl.Backend())))
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = vgimg.PngCanvas{Canvas: image}.WriteTo(file)
	return errors.Join(err, file.Close())
}

func (panel panel) plot(withLegend bool) *plot.Plot {
	p, grid := plot.New(), plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{225}, color.Gray{225}
	p.Add(grid)
	// The title names the vertical axis, since plot misplaces the label of a logarithmic one.
	p.Title.Text, p.X.Label.Text = panel.title+"\nRMS error of the RBF kernel", "Time for a row, µs"
	for i, curve := range panel.curves {
		var points plotter.XYs
		for _, at := range curve {
			points = append(points, plotter.XY{X: at.microseconds, Y: at.error})
		}
		line := &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: marks[i].Color, Width: 1.5}}
		scatter := &plotter.Scatter{XYs: points, GlyphStyle: marks[i]}
		p.Add(line, scatter)
		if withLegend {
			p.Legend.Add(fmt.Sprintf("%s, to %d", methods[i].name, methods[i].mostFeatures), line, scatter)
		}
	}
	p.Legend.Left, p.Legend.XOffs, p.Legend.Padding = true, 8, 4
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Min, axis.Max = 0.99*math.Pow10(int(math.Floor(math.Log10(axis.Min)))), axis.Max*1.5
		axis.Scale, axis.Tick.Marker = plot.LogScale{}, plot.LogTicks{Prec: -1}
	}
	return p
}
