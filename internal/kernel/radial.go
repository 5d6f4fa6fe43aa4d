package kernel

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// radialForm is what the kernels share that fall from 1 to 0 with a distance.
func radialForm(between func(x, y []float64) value, single builder[float32], double builder[float64]) form {
	return form{
		positive: true, fades: true, gain: 1, bound: 1, pairings: 1, cost: 16,
		between: between, settle: func(s *Survey, _ []float64) { decaying(s) },
		single: single, double: double,
	}
}

// radial are the tiles of such a kernel.
type radial[T dense.Float] struct {
	engine.Product[T]
	spec         Spec
	scale        T // takes a distance between packed rows to an exponent of two
	shift, floor T
	store        func(r *radial[T], dst, tile dense.Matrix[T], at engine.Rect, a *engine.Arena)
}

// newRadial prepares a kernel in which exp gets −rate·distance/sigma.
func newRadial[T dense.Float](r request[T], rate, sigma float64) (*radial[T], error) {
	k := &radial[T]{spec: r.spec, floor: simd.MinExponent[T]()}
	e, err := packDifferences(r.Call, &k.Product, r.x, r.y, sigma)
	// Neither 0 nor Inf, which would give NaN with a distance of Inf or 0.
	k.scale = T(min(max(rate*math.Log2E/math.Ldexp(sigma, -e), dense.Pick[T](0x1p-149, 0x1p-1074)), engine.MaxOf[T]()/2))
	return k, err
}

func (r *radial[T]) Store(dst, tile dense.Matrix[T], at engine.Rect, a *engine.Arena) {
	r.store(r, dst, tile, at, a)
}

func (r *radial[T]) SubtractTypical(_ *engine.Arena, s Survey) {
	r.shift, r.floor = T(s.Typical), statisticFloor[T](r.spec)
}

func (r *radial[T]) within() (tiles[T], tiles[T]) {
	xx, yy := *r, *r
	xx.Product, yy.Product = productsWithin(r.Product)
	return &xx, &yy
}

// Laplacian returns exp(−‖x − y‖₁/sigma).
func Laplacian(sigma float64) Spec {
	between := func(x, y []float64) value { return value{1, math.Expm1(-floats.Distance(x, y, 1) / sigma)} }
	f := radialForm(between, laplacian[float32](sigma), laplacian[float64](sigma))
	f.metric = absolute
	return f.spec()
}

func laplacian[T dense.Float](sigma float64) builder[T] {
	return func(r request[T]) (tiles[T], error) {
		k, err := newRadial(r, 1, sigma)
		k.Pairing, k.Scale = engine.AbsoluteDistance, -k.scale
		k.store = func(k *radial[T], dst, tile dense.Matrix[T], at engine.Rect, a *engine.Arena) {
			k.Fill(tile, at, a)
			simd.For[T]().Exp(dst, tile, k.floor, k.shift)
		}
		return k, err
	}
}

// Matern returns the Matérn kernel of smoothness order + ½, for an order of 0, 1 or 2.
func Matern(order int, sigma float64) Spec {
	// It is (1 + linear·z + quadratic·z²)·exp(−z), for z = rate·‖x − y‖/sigma.
	rate, linear, quadratic := math.Sqrt(float64(2*order+1)), float64(min(order, 1)), float64(order/2)/3
	between := func(x, y []float64) value {
		z := min(rate*floats.Distance(x, y, 2)/sigma, 1e3)
		if z < 1e-5 {
			return value{1, z * (linear - 1 + z*(quadratic-linear+0.5))} // digits enough for a survey
		}
		return value{1, (1+z*(linear+z*quadratic))*math.Exp(-z) - 1}
	}
	f := radialForm(between, matern[float32](rate, sigma, linear, quadratic), matern[float64](rate, sigma, linear, quadratic))
	f.gain += float64(order) // near 1, its terms of second order cancel in part
	f.metric = euclidean
	return f.spec()
}

// It always subtracts first, since a root would magnify what the expansion leaves of a small distance.
func matern[T dense.Float](rate, sigma, linear, quadratic float64) builder[T] {
	return func(r request[T]) (tiles[T], error) {
		k, err := newRadial(r, rate, sigma)
		k.store = func(k *radial[T], dst, tile dense.Matrix[T], at engine.Rect, a *engine.Arena) {
			k.Fill(tile, at, a)
			simd.For[T]().Matern(dst, tile, k.scale, T(linear), T(quadratic*math.Ln2), k.floor, k.shift)
		}
		return k, err
	}
}
