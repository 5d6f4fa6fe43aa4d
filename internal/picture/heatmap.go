package picture

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/palette"
	"gonum.org/v1/plot/palette/moreland"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/fairkl/fairkl-go/internal/dense"
)

// HeatMap shows a matrix, with its first row on top.
type HeatMap struct {
	Title      string
	Rows, Cols Axis
	Cells      dense.Matrix[float64] // from Shrink
	// ToUnit has the colours run from 0 to 1, whatever the cells are.
	ToUnit bool
}

// An Axis has Count rows or columns, which are numbered from 1 unless they have Names.
type Axis struct {
	Title string
	Count int
	Names []string
}

// pixels is the side of the image that the cells are drawn in.
const pixels = 720

// Shrink returns m, with blocks replaced by their means where it has more entries than pixels.
func Shrink[T dense.Float](m dense.Matrix[T]) dense.Matrix[float64] {
	rows, cols := min(m.Rows, pixels), min(m.Cols, pixels)
	edge := func(k, cells, count int) int { return int(int64(k) * int64(count) / int64(cells)) }
	small := dense.Of(rows, cols, make([]float64, rows*cols))
	for r := range rows {
		top, bottom := edge(r, rows, m.Rows), edge(r+1, rows, m.Rows)
		for c := range cols {
			left, right := edge(c, cols, m.Cols), edge(c+1, cols, m.Cols)
			weight, mean := 1/float64(bottom-top)/float64(right-left), 0.0
			for i := top; i < bottom; i++ {
				for _, entry := range m.Row(i)[left:right] {
					mean += weight * float64(entry)
				}
			}
			small.Row(r)[c] = mean
		}
	}
	return small
}

func (h HeatMap) size() (width, height vg.Length) {
	const character, perName vg.Length = 5.5, 12
	room := func(a Axis) (along, across vg.Length) {
		for _, name := range a.Names {
			across = max(across, character*vg.Length(len([]rune(label(name, longestName)))))
		}
		return max(360, perName*vg.Length(min(len(a.Names), mostNames))), across
	}
	height, left := room(h.Rows)
	width, below := room(h.Cols)
	return width + left + 130, height + below + 80
}

const longestName, mostNames = 32, 64

func (h HeatMap) draw(c draw.Canvas) {
	colours, unit := h.colours()
	// The map is too slow to ask for each cell.
	var shades [1025]color.RGBA
	least, step := colours.Min(), (colours.Max()-colours.Min())/float64(len(shades)-1)
	for k := range shades {
		exact, _ := colours.At(least + float64(k)*step) // it fails only outside its range
		shades[k] = color.RGBAModel.Convert(exact).(color.RGBA)
	}
	shade := func(i, j int) color.RGBA {
		return shades[int(min(max((h.Cells.Row(i)[j]/unit-least)/step+0.5, 0), float64(len(shades)-1)))]
	}
	// Whole pixels for each cell keep the edges sharp.
	tall, wide := pixels/h.Cells.Rows, pixels/h.Cells.Cols
	raster := image.NewRGBA(image.Rect(0, 0, wide*h.Cells.Cols, tall*h.Cells.Rows))
	for y := range raster.Rect.Dy() {
		for x := range raster.Rect.Dx() {
			raster.SetRGBA(x, y, shade(y/tall, x/wide))
		}
	}

	p := newPlot(h.Title, h.Cols.Title, h.Rows.Title)
	p.Add(plotter.NewImage(raster, 0, -float64(h.Rows.Count), float64(h.Cols.Count), 0))
	p.X.Tick.Marker, p.Y.Tick.Marker = h.Cols.ticks(1), h.Rows.ticks(-1)
	p.X.Padding, p.Y.Padding = 0, 0
	if h.Cols.Names != nil {
		p.X.Tick.Label.Rotation, p.X.Tick.Label.XAlign, p.X.Tick.Label.YAlign = math.Pi/2, draw.XRight, draw.YCenter
	}
	const barWidth = 75
	left := draw.Crop(c, 0, -barWidth, 0, 0)
	p.Draw(left)
	cells := p.DataCanvas(left)
	h.writeValues(cells, p.X.Tick.Label, shade)

	bar := newPlot("", "", "")
	bar.Add(&plotter.ColorBar{ColorMap: colours, Vertical: true, Colors: 256})
	bar.HideX()
	bar.Y.Tick.Marker, bar.Y.Padding = roundTicks{unit: unit}, 0
	cells.Min.X, cells.Max.X = left.Max.X+margin, c.Max.X
	const barThickness = 14
	cells.Max.X = min(bar.DataCanvas(cells).Min.X+barThickness, c.Max.X)
	bar.Draw(cells)
}

// colours returns the map for cells that are divided by unit. Where they have both signs, grey is 0.
func (h HeatMap) colours() (colours palette.ColorMap, unit float64) {
	least, greatest := slices.Min(h.Cells.Data), slices.Max(h.Cells.Data)
	colours, unit = moreland.ExtendedBlackBody(), cmp.Or(max(-least, greatest), 1)
	if h.ToUnit {
		unit = 1
	} else if least < 0 {
		colours = moreland.SmoothBlueRed()
		colours.SetMin(-1)
	}
	colours.SetMax(1)
	return colours, unit
}

// writeValues prints the entries of a small matrix on their cells.
func (h HeatMap) writeValues(c draw.Canvas, style draw.TextStyle, shade func(i, j int) color.RGBA) {
	const most = 12
	if !h.ToUnit || h.Cells.Rows > most || h.Cells.Cols > most {
		return
	}
	style.Rotation, style.XAlign, style.YAlign = 0, draw.XCenter, draw.YCenter
	for i := range h.Cells.Rows {
		for j, value := range h.Cells.Row(i) {
			if style.Color = color.Black; color.GrayModel.Convert(shade(i, j)).(color.Gray).Y < 128 {
				style.Color = color.White
			}
			at := vg.Point{X: c.X((float64(j) + 0.5) / float64(h.Cells.Cols)), Y: c.Y(1 - (float64(i)+0.5)/float64(h.Cells.Rows))}
			c.FillText(style, at, fmt.Sprintf("%.2f", value))
		}
	}
}

// ticks marks the middles of cells, which run from 0 in the given direction.
func (a Axis) ticks(direction float64) (ticks plot.ConstantTicks) {
	if a.Names == nil {
		for _, tick := range (roundTicks{unit: 1, whole: true}).Ticks(1, float64(a.Count)+0.5) {
			ticks = append(ticks, plot.Tick{Value: direction * (tick.Value - 0.5), Label: fmt.Sprint(int(tick.Value))})
		}
		return ticks
	}
	for i := 0; i < a.Count; i += (a.Count + mostNames - 1) / mostNames {
		ticks = append(ticks, plot.Tick{Value: direction * (float64(i) + 0.5), Label: label(a.Names[i], longestName)})
	}
	return ticks
}
