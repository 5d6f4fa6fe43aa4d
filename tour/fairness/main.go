// Fairness draws the picture of docs/learning.md: what a fairness penalty costs
// on the diabetes data. The calls of fairkl are all in tradeoff.go.
//
//	go -C tour run ./fairness ../testdata/diabetes.csv PICTURE.png
package main

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"image/color"
	"log"
	"os"
	"strconv"

	"github.com/fairkl/fairkl-go/fairkl"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: fairness diabetes.csv PICTURE.png")
	}
	if _, err := writePicture(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func writePicture(data, picture string) (curves [2][]point, err error) {
	train, test, err := read(data)
	if err != nil {
		return curves, err
	}
	if curves, err = tradeOff(train, test); err != nil {
		return curves, err
	}
	p, err := chart(curves)
	if err != nil {
		return curves, err
	}
	const margin = 8
	canvas := vgimg.PngCanvas{Canvas: vgimg.New(460, 300)}
	p.Draw(draw.Crop(draw.New(canvas), margin, -margin, margin, -margin))
	var png bytes.Buffer
	if _, err := canvas.WriteTo(&png); err != nil {
		return curves, err
	}
	return curves, os.WriteFile(picture, png.Bytes(), 0o666)
}

// read standardises every column, and holds out every other row. The first
// column, age, is the sensitive one, and the last is the target.
func read(path string) (train, test patients, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return train, test, err
	}
	records, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil || len(records) < 3 {
		return train, test, cmp.Or(err, fmt.Errorf("%s has too few rows", path))
	}
	n, last := len(records)-1, len(records[0])-1
	inputs, targets, column := make([]float64, n*last), [2][]float64{}, make([]float64, n)
	for j := range last + 1 {
		for i, record := range records[1:] {
			if column[i], err = strconv.ParseFloat(record[j], 64); err != nil {
				return train, test, err
			}
		}
		mean, deviation := stat.MeanStdDev(column, nil)
		for i, value := range column {
			if value = (value - mean) / deviation; j < last {
				inputs[i*last+j] = value
			} else {
				targets[i%2] = append(targets[i%2], value)
			}
		}
	}
	half := func(first int) patients {
		x := fairkl.Matrix[float64]{Rows: len(targets[first]), Cols: last, Data: inputs[first*last:], Stride: 2 * last}
		age := x
		age.Cols = 1
		return patients{x, age, fairkl.Column(targets[first])}
	}
	return half(1), half(0), nil
}

func chart(curves [2][]point) (*plot.Plot, error) {
	plot.DefaultFont.Variant, plotter.DefaultFont.Variant = "Sans", "Sans"
	p := plot.New()
	p.Title.Text, p.Title.Padding = "Predicting the progression of diabetes", 8
	p.X.Label.Text, p.Y.Label.Text = "CKA of the predictions with age", "RMS error, in standard deviations"
	colours := [2]color.RGBA{{31, 119, 180, 255}, {230, 110, 10, 255}}
	for i, name := range [2]string{"Training rows", "Held-out rows"} {
		var marks plotter.XYLabels
		for j, at := range curves[i] {
			marks.XYs = append(marks.XYs, plotter.XY{X: at.cka, Y: at.rootMeanSquare})
			marks.Labels = append(marks.Labels, fmt.Sprintf("μ = %g", mus[j]))
		}
		labels, err := plotter.NewLabels(marks)
		if err != nil {
			return nil, err
		}
		labels.Offset = vg.Point{X: 4, Y: 3}
		line := &plotter.Line{XYs: marks.XYs, LineStyle: draw.LineStyle{Color: colours[i], Width: 1.5}}
		dots := &plotter.Scatter{XYs: marks.XYs, GlyphStyle: draw.GlyphStyle{Color: colours[i], Radius: 2.5, Shape: draw.CircleGlyph{}}}
		p.Add(line, dots, labels)
		p.Legend.Add(name, line, dots)
	}
	p.X.Min, p.Legend.Top = 0, true
	return p, nil
}
