package kernel

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Arcsine returns (2/π)·arcsin(cos θ), which is 0 for a zero row.
func Arcsine() Spec {
	of := func(angle float64) float64 { return 1 - 2*angle/math.Pi }
	return angularForm(4, 32, 1, of, arcsine[float32], arcsine[float64])
}

func arcsine[T dense.Float](dst, near, far dense.Matrix[T], shift T, _ *engine.Arena) {
	simd.For[T]().Arcsine(dst, near, far, shift)
}

// NTK returns the neural tangent kernel of a ReLU network with so many hidden layers.
func NTK(layers int) Spec {
	of := func(angle float64) float64 {
		tangent := math.Cos(angle)
		for range layers {
			cosine := math.Cos(angle) + (math.Sin(angle)-angle*math.Cos(angle))/math.Pi
			tangent, angle = tangent*(1-angle/math.Pi)+cosine, math.Acos(min(cosine, 1))
		}
		return tangent
	}
	lengths := featureMap{count: 1, write: func(dst, x []float64) error { dst[0] = normalize(x, x); return nil }}
	unit := angularForm(float64(3+layers), 32*layers, float64(1+layers), of, tangents[float32](layers), tangents[float64](layers))
	return Product(unit, lengths.form(math.Inf(1)).spec())
}

// tangents takes a strip at a time through all layers, to stay in the first-level cache.
func tangents[T dense.Float](layers int) angleMap[T] {
	const height = 8
	return func(dst, near, far dense.Matrix[T], shift T, a *engine.Arena) {
		routines, room := simd.For[T](), engine.TakeMatrix[T](a, height, near.Stride)
		acute := farEnough[T](a, near.Cols)
		for i := 0; i < near.Rows; i += height {
			strip := engine.Rect{I: i, Rows: min(height, near.Rows-i), Cols: near.Cols}
			tangent, near, far := room.View(0, 0, strip.Rows, strip.Cols), engine.In(near, strip), engine.In(far, strip)
			affine(tangent, near, -0.5, -1)
			for range layers {
				routines.ReluLayer(tangent, near, far)
				far = acute // as every angle is after a layer
			}
			affine(engine.In(dst, strip), tangent, 1, shift)
		}
	}
}

// An angleMap writes a function of the angle, less shift, to dst. near and far are
// as for the Arcsine routine, and it may change near.
type angleMap[T dense.Float] func(dst, near, far dense.Matrix[T], shift T, a *engine.Arena)

// angularForm is the kernel that is a function of the angle between rows. A zero
// row is at right angles to all.
func angularForm(gain float64, cost int, bound float64, of func(angle float64) float64, single angleMap[float32], double angleMap[float64]) Spec {
	return form{
		positive: true, gain: gain, bound: bound, pairings: 1, cost: cost,
		between: func(x, y []float64) value {
			u, v := directions.of(x), directions.of(y)
			near, far := floats.Distance(u, v, 2), floats.Norm(floats.AddTo(v, v, u), 2)
			if near == far {
				return value{0, of(math.Pi / 2)}
			}
			return value{0, of(2 * math.Atan2(near, far))}
		},
		// Rounding the directions moves every angle, however small, by about as much.
		settle: func(s *Survey, _ []float64) { s.Baseline = bound },
		single: single.build, double: double.build,
	}.spec()
}

// angular takes angles from ‖u − v‖ and ‖u + v‖ of the rows' directions, since
// their dot product has lost half the digits of an angle near 0 or π.
type angular[T dense.Float] struct {
	near engine.Product[T]
	// opposite has the directions negated.
	opposite engine.Product[T]
	apply    angleMap[T]
	shift    T
}

func (apply angleMap[T]) build(r request[T]) (tiles[T], error) {
	u, v, err := mapBoth[T](r, directions)
	if err != nil {
		return nil, err
	}
	k, how := &angular[T]{apply: apply}, engine.Plain[T](r.Arena, u.Cols)
	how.Chunk /= 2 // 4 − near magnifies the error of near
	if k.near, err = engine.NewProduct(r.Call, u, v, how); err != nil {
		return nil, err
	}
	k.near.Pairing = engine.SquaredDistance
	// With this bias, both squared distances from a zero row are 2.
	for _, side := range [2]struct {
		norms []float64
		bias  []T
	}{{k.near.A.Norms, k.near.RowBias}, {k.near.B.Norms, k.near.ColBias}} {
		for i, norm := range side.norms {
			if norm == 0 {
				side.bias[i] = 1
			}
		}
	}
	how.Scale = -1
	k.opposite, err = engine.NewProduct(r.Call, u, v, how)
	return k, err
}

func (k *angular[T]) Store(dst, tile dense.Matrix[T], at engine.Rect, a *engine.Arena) {
	defer a.Rewind(a.Mark())
	k.near.Fill(tile, at, a)
	far := farEnough[T](a, at.Cols)
	// Below this, far is so well above ¼ that computing it would change no bit.
	const nearlyOpposite = 3.7
	if _, widest := engine.Bounds(tile); widest > nearlyOpposite {
		sums := k.near
		sums.B, far = k.opposite.B, secondTile[T](a, at)
		sums.Fill(far, at, a)
	}
	k.apply(dst, tile, far, k.shift, a)
}

// farEnough stands for far in any number of rows, where no two directions are nearly opposite.
func farEnough[T dense.Float](a *engine.Arena, cols int) dense.Matrix[T] {
	return dense.Matrix[T]{Cols: cols, Data: engine.Bias[T](a, cols, 1)}
}

func (k *angular[T]) SubtractTypical(_ *engine.Arena, s Survey) { k.shift = T(s.Typical) }

func (k *angular[T]) within() (tiles[T], tiles[T]) {
	xx, yy := *k, *k
	xx.near, yy.near = productsWithin(k.near)
	xx.opposite, yy.opposite = productsWithin(k.opposite)
	return &xx, &yy
}
