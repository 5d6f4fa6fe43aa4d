package picture

import (
	"cmp"
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Histogram shows the values that a statistic takes by chance, beside the observed one.
type Histogram struct {
	Title, Quantity string
	Values          []float64
	Observed        float64
}

func (Histogram) size() (width, height vg.Length) { return 480, 300 }

func (h Histogram) draw(c draw.Canvas) {
	least, greatest := slices.Min(h.Values), slices.Max(h.Values)
	unit := cmp.Or(max(-least, greatest, math.Abs(h.Observed)), 1)
	least, greatest = least/unit, greatest/unit
	observed := h.Observed / unit
	left, right := min(least, observed, 0), max(greatest, observed, 0)
	span := cmp.Or(right-left, 1)

	// A bar stays wide enough to see, however far off the observed value is.
	width := max((greatest-least)/min(math.Sqrt(float64(len(h.Values))), 50), span/200)
	bars := &plotter.Histogram{Bins: make([]plotter.HistogramBin, int((greatest-least)/width)+1), FillColor: color.RGBA{110, 160, 205, 255}}
	for i := range bars.Bins {
		bars.Bins[i].Min, bars.Bins[i].Max = least+float64(i)*width, least+float64(i+1)*width
	}
	var tallest float64
	for _, value := range h.Values {
		bin := &bars.Bins[int((value/unit-least)/width)]
		bin.Weight++
		tallest = max(tallest, bin.Weight)
	}
	bars.LineStyle = draw.LineStyle{Color: bars.FillColor, Width: 0.3}
	line := &plotter.Line{
		XYs:       plotter.XYs{{X: observed}, {X: observed, Y: tallest}},
		LineStyle: draw.LineStyle{Color: color.RGBA{210, 80, 10, 255}, Width: 2},
	}

	p := newPlot(h.Title, h.Quantity, "permutations")
	p.Add(bars, line)
	p.Legend.Add("permuted", bars)
	p.Legend.Add("observed, "+strconv.FormatFloat(h.Observed, 'g', 4, 64), line)
	p.Legend.Top, p.Legend.Padding = true, 3
	p.X.Min, p.X.Max, p.Y.Max = left-span/40, right+span/20, 1.25*tallest // with room for the legend
	p.X.Tick.Marker, p.Y.Tick.Marker = roundTicks{unit: unit}, roundTicks{unit: 1, whole: true}
	p.Draw(c)
}
