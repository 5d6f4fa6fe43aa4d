package statistic

import (
	"cmp"
	"math"

	"github.com/fairkl/fairkl-go/internal/compensated"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/scatter"
)

func discrepancy[T dense.Float](c engine.Call, spec kernel.Spec, x, y dense.Matrix[T], debiased bool) (float64, error) {
	if spec.IsConstant() {
		_, err := engine.Largest(x, y)
		return 0, err
	}
	if spec.IsLinear() {
		value, err := meanDistance(c, x, y, debiased)
		if err != nil {
			return 0, err
		}
		return value * spec.Scale, engine.Finite(value * spec.Scale)
	}
	spec = kernel.UpToMargins(spec, x)
	survey := kernel.NewSurvey(spec, x, y)
	if lacksDigits[T](survey) {
		if dense.SizeOf[T]() == 4 {
			return 0, errImprecise
		}
		if interaction, found := kernel.Interaction(c.Arena, spec, x, y); found {
			spec = interaction
		}
	}
	xy, err := kernel.Prepare(c, spec, x, y)
	if err != nil {
		return 0, err
	}
	xy.SubtractTypical(c.Arena, survey)
	xx, yy := xy.Within()

	var terms [3]term[T]
	for i, m := range [3]*kernel.Matrix[T]{&xx, &yy, &xy} {
		terms[i] = term[T]{grid: engine.NewGrid[T](m.A.Rows, m.B.Rows, spec.Depth(x.Cols), i < 2), fill: m.Entries, sum: m.Sum}
	}
	value, err := combine(c, terms, debiased)
	if err = cmp.Or(xy.Fault(), err); err == nil && errorsAgree(value, survey, x, y) {
		return 0, errImprecise
	}
	return value, err
}

// lacksDigits reports whether the entries differ too little for T.
func lacksDigits[T dense.Float](survey kernel.Survey) bool {
	return dense.SizeOf[T]() == 4 && survey.Range < 0x1p-80 || survey.Baseline > dense.Pick[T, float64](4, 256)*survey.Range
}

// errorsAgree reports whether a float32 value may have lost too much. Errors that
// differ between entries average out. Between tight clusters, or rows whose columns
// are tied, they agree, and count in proportion to the result.
func errorsAgree[T dense.Float](value float64, survey kernel.Survey, x, y dense.Matrix[T]) bool {
	share := math.Abs(value) / survey.Range
	if x.Cols <= 4 { // whose sums add little to the rounding of an entry
		return dense.SizeOf[T]() == 4 && share > 1
	}
	return dense.SizeOf[T]() == 4 && (share > 1./2 || share > 1./32 && tiedColumns(x, y))
}

// tiedColumns reports whether some rows differ by the same amount in many columns running.
func tiedColumns[T dense.Float](x, y dense.Matrix[T]) bool {
	for k := range engine.SamplePairs {
		i, j := engine.SamplePair(k, x.Rows, y.Rows)
		ties, previous := 0, T(0)
		for col, value := range x.Row(i) {
			square := (value - y.Row(j)[col]) * (value - y.Row(j)[col])
			if square == previous && square > 0 {
				ties++
			}
			previous = square
		}
		if 8*ties > x.Cols {
			return true
		}
	}
	return false
}

// meanDistance is MMD² for the linear kernel: the squared distance between the
// means, less their variances if debiased.
func meanDistance[T dense.Float](c engine.Call, x, y dense.Matrix[T], debiased bool) (float64, error) {
	var value float64
	difference := engine.Zeros[float64](c.Arena, x.Cols)
	for _, sample := range [2]dense.Matrix[T]{x, y} {
		mean, err := scatter.Mean(c, sample)
		if err != nil {
			return 0, err
		}
		origin := engine.Rounded[T](c.Arena, mean)
		for j := range mean {
			difference[j], mean[j] = mean[j]-difference[j], mean[j]-float64(origin[j])
		}
		if debiased {
			norms, err := scatter.Spreads(c, sample, origin, mean)
			if err != nil {
				return 0, err
			}
			spread := compensated.Sum(norms)
			if spread < underflow[T]() && dense.SizeOf[T]() == 4 {
				return 0, errImprecise
			}
			value -= spread / pairCount(engine.Shape{Rows: sample.Rows, Cols: sample.Rows}, true)
		}
	}
	return value + compensated.Dot(difference, difference), nil
}
