package statistic

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/internal/compensated"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
)

// alignCarefully works in float64, on kernels that are scaled into range.
func alignCarefully[T dense.Float](c engine.Call, samples [2]Sample[T], r Request) (alignment, error) {
	var scaled [2]Sample[float64]
	var exponent float64
	for s, sample := range samples {
		scaled[s] = Sample[float64]{sample.Kernel, engine.Widen(c.Arena, sample.Data)}
		e, err := rescale(c, &scaled[s], r.Debiased)
		if err != nil {
			return alignment{}, err
		}
		exponent += e
	}
	r.careful = true
	a, err := align(c, scaled, r)
	a.exponent = exponent
	return a, err
}

// refine replaces s's kernel by what centering leaves of it, if that keeps more digits.
func (s *Sample[T]) refine(a *engine.Arena) bool {
	spec := s.Kernel
	if spec.IsLinear() {
		spec.Scale = 1 // as in kernelSide
	}
	interaction, found := kernel.Interaction(a, spec, s.Data)
	if found {
		s.Kernel = interaction
	}
	return found
}

// rescale changes s so that its centered Gram matrix is divided by 2^exponent
// and has squares that neither overflow nor underflow.
func rescale(c engine.Call, s *Sample[float64], debiased bool) (exponent float64, err error) {
	largest, err := engine.Largest(s.Data)
	if err != nil {
		return 0, err
	}
	spec, e := &s.Kernel, engine.Exponent[float64](largest)

	switch spec.Kind {
	case kernel.Polynomial:
		return rescalePolynomial(s, e), nil
	case kernel.General:
		return rescaleGeneral(c, s, debiased)
	}

	// So wide a Gaussian is 1 − ‖x − y‖²/2σ² to the last digit, whatever σ is.
	const wide = 100
	if excess := engine.Exponent[float64](spec.Sigma) - e - wide; excess > 0 {
		spec.Sigma = math.Ldexp(spec.Sigma, -excess)
		return -2 * float64(excess), nil
	}
	if debiased && kernel.NewSurvey(*spec, s.Data, s.Data).Typical < 0x1p-100 {
		// With the diagonal left out, the nearest pair sets the scale.
		const highestLift = 1 << 20
		nearest, err := nearestExponent(c, *s)
		spec.Lift = min(math.Floor(max(-nearest-1, 0)), highestLift)
		return -spec.Lift, err
	}
	return 0, nil
}

// rescalePolynomial is rescale for entries below 2^e. It brings the largest base
// to 1, since a high degree leaves no room for a factor of two.
func rescalePolynomial(s *Sample[float64], e int) (exponent float64) {
	spec, x := &s.Kernel, s.Data
	if !spec.IsLinear() {
		e += engine.Exponent[float64](math.Sqrt(spec.Scale))
		e = max(e, engine.Exponent[float64](math.Sqrt(math.Abs(spec.Coef0))+0x1p-1022))
	}
	floats.Scale(math.Ldexp(1, -e), x.Data)
	if spec.IsLinear() {
		return 2 * float64(e)
	}
	var longest float64
	for i := range x.Rows {
		longest = max(longest, compensated.Dot(x.Row(i), x.Row(i)))
	}
	coef0 := math.Ldexp(spec.Coef0, -2*e)
	base := spec.Scale*longest + math.Abs(coef0)
	spec.Scale, spec.Coef0 = spec.Scale/base, coef0/base
	return float64(spec.Degree) * (2*float64(e) + math.Log2(base))
}

// nearestExponent returns log₂ of a Gaussian's largest entry off the diagonal.
func nearestExponent(c engine.Call, s Sample[float64]) (float64, error) {
	defer c.Arena.Rewind(c.Arena.Mark())
	m, err := kernel.Prepare(c, s.Kernel, s.Data, s.Data)
	if err != nil {
		return 0, err
	}
	return greatestOfTiles(c, s, func(tile dense.Matrix[float64], at engine.Rect, a *engine.Arena) float64 {
		m.Pair(tile, at, a)
		best := math.Inf(-1)
		for i := range at.Rows {
			for _, exponent := range tile.Row(i)[max(at.I+i+1-at.J, 0):] {
				if exponent > best {
					best = exponent
				}
			}
		}
		return best
	})
}

// rescaleGeneral is rescale for a kernel of which only the entries tell the size.
func rescaleGeneral(c engine.Call, s *Sample[float64], debiased bool) (exponent float64, err error) {
	defer c.Arena.Rewind(c.Arena.Mark())
	m, _, err := lessTypical(c, s.Kernel, s.Data, s.Data)
	if err != nil {
		return 0, err
	}
	largest, err := greatestOfTiles(c, *s, func(tile dense.Matrix[float64], at engine.Rect, a *engine.Arena) float64 {
		m.Entries(tile, at, a)
		for i, last := at.Diagonal(); debiased && i < last; i++ {
			tile.Row(i - at.I)[i-at.J] *= 0x1p-1000 // it is left out, but must not overflow
		}
		largest, _ := engine.Largest(tile) // NaN reaches the result
		return largest
	})
	e := engine.Exponent[float64](largest)
	s.Kernel = kernel.Scaled(math.Ldexp(1, -e), s.Kernel)
	return float64(e), cmp.Or(err, m.Fault(), engine.Finite(largest))
}

// greatestOfTiles returns the most that measure finds in the upper half of s's Gram matrix.
func greatestOfTiles(c engine.Call, s Sample[float64], measure func(dense.Matrix[float64], engine.Rect, *engine.Arena) float64) (float64, error) {
	greatest, grid := math.Inf(-1), engine.NewGrid[float64](s.Data.Rows, s.Data.Rows, s.Kernel.Depth(s.Data.Cols), true)
	err := engine.Reduce(c, grid.Work(), 1, engine.Funcs{
		Func: func(t engine.Task) {
			t.Sums[0] = math.Inf(-1)
			scratch := engine.NewScratch[float64](t.Arena, &grid)
			for at := range grid.At(t.Index).Tiles {
				t.Sums[0] = max(t.Sums[0], measure(scratch.For(at), at, t.Arena))
			}
		},
		Then: func(t engine.Task) { greatest = max(greatest, t.Sums[0]) },
	})
	return greatest, err
}
