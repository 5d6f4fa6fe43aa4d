package statistic

import (
	"math"
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/lowrank"
)

// Sample is some rows and the kernel between them.
type Sample[T dense.Float] struct {
	Kernel kernel.Spec
	Data   dense.Matrix[T]
}

// Dependence returns the HSIC or CKA of two samples with the same number of rows.
func Dependence[T dense.Float](c engine.Call, x, y Sample[T], r Request) (float64, error) {
	a, err := alignSamples(c, x, y, r)
	if err != nil {
		return 0, err
	}
	value := a.statistic(x.Data.Rows, x.Kernel, y.Kernel, r)
	return value, engine.Finite(value)
}

// alignSamples takes the quick way, and if need be the careful one.
func alignSamples[T dense.Float](c engine.Call, x, y Sample[T], r Request) (alignment, error) {
	if x.constant() || y.constant() {
		_, err := engine.Largest(x.Data, y.Data)
		return alignment{}, err
	}
	mark := c.Arena.Mark()
	a, err := alignment{}, errImprecise
	if !kernel.NeedsDouble[T](x.Kernel) && !kernel.NeedsDouble[T](y.Kernel) {
		a, err = align(c, [2]Sample[T]{x, y}, r)
	}
	if needsCare(err) {
		c.Arena.Rewind(mark)
		return alignCarefully(c, [2]Sample[T]{x, y}, r)
	}
	return a, err
}

// DependenceOfGrams is Dependence for two stored matrices.
func DependenceOfGrams[T dense.Float](c engine.Call, k, l dense.Matrix[T], r Request) (float64, error) {
	a, err := alignTiles(c, [2]side[T]{storedSide[T](c, k, 1), storedSide[T](c, l, 1)}, r)
	if needsCare(err) {
		var sides [2]side[float64]
		exponent := 0
		for s, m := range [2]dense.Matrix[T]{k, l} {
			largest, err := engine.Largest(m)
			if err != nil {
				return 0, err
			}
			e := engine.Exponent[float64](largest)
			if r.Debiased {
				e = engine.Exponent[float64](largestOffDiagonal(m))
			}
			sides[s], exponent = storedSide[float64](c, m, math.Ldexp(1, -e)), exponent+e
		}
		r.careful = true
		a, err = alignTiles(c, sides, r)
		a.exponent = float64(exponent)
	}
	if err != nil {
		return 0, err
	}
	value := a.value(k.Rows, r)
	return value, engine.Finite(value)
}

func (s Sample[T]) constant() bool {
	if s.Kernel.IsConstant() {
		return true
	}
	for i := 1; i < s.Data.Rows; i++ {
		if !slices.Equal(s.Data.Row(i), s.Data.Row(0)) {
			return false
		}
	}
	return true
}

// align takes the cheapest of feature space, factors and tiles.
func align[T dense.Float](c engine.Call, samples [2]Sample[T], r Request) (alignment, error) {
	x, y := samples[0], samples[1]
	if x.Kernel.IsLinear() && y.Kernel.IsLinear() && !r.isTest() && featureSpaceIsCheaper(x.Data.Rows, x.Data.Cols, y.Data.Cols, r) {
		a, err := alignFeatures(c, x.Data, y.Data, r)
		if err == errImprecise && r.careful {
			a, err = alignApart(c, engine.Widen(c.Arena, x.Data), engine.Widen(c.Arena, y.Data))
		}
		if err != errImprecise || !r.careful {
			return a, err
		}
	} else if !r.careful {
		if a, err := alignFactors(c, samples, r, alignmentCycles(samples, r)); err != lowrank.ErrTooCostly {
			return a, err
		}
	}
	return alignKernelTiles(c, samples, r)
}

// alignKernelTiles is alignTiles for two samples, and prepares their test if there is one.
func alignKernelTiles[T dense.Float](c engine.Call, samples [2]Sample[T], r Request) (alignment, error) {
	sides, err := kernelSides(c, &samples, r.careful)
	if err != nil {
		return alignment{}, err
	}
	l, share := ladder{}, 1/(1+math.Sqrt(float64(r.permutations)))
	a, m, err := climb(c.Part(0, share), &l, &sides, r)
	if err == nil && r.isTest() && a.kk > 0 {
		err = prepareTest(c.Part(share, 1), &a, samples, sides, m, r)
	}
	if err != errImprecise || r.permutations > 0 { // whose plans need the kernels as they are
		return a, err
	}
	// If only the cheaper side lacks digits, the other need not be computed in float64.
	order := widerFirst(&samples)
	if dear, cheap := order[0], order[1]; sides[dear].trusted(l.uncentered[dear], m.centered(1+dear)) && samples[cheap].refine(c.Arena) {
		return alignKernelTiles(c, samples, r)
	}
	return a, err
}

// largestOffDiagonal returns the greatest magnitude beside the diagonal of a finite matrix.
func largestOffDiagonal[T dense.Float](m dense.Matrix[T]) (largest float64) {
	for i := 1; i < m.Rows; i++ {
		found, _ := engine.Largest(m.View(i, 0, 1, i), m.View(i-1, i, 1, m.Cols-i))
		largest = max(largest, found)
	}
	return largest
}
