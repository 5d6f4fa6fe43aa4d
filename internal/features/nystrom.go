package features

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/solve"
)

var linear = kernel.Spec{Kind: kernel.Polynomial, Degree: 1, Scale: 1}

// Nystrom is the map from x to features whose products are Kxz Kzz⁺ Kzx.
type Nystrom[T dense.Float] struct {
	// It has one projection: the narrow one if T is precise enough.
	narrow   *projection[T]
	wide     *projection[float64]
	rank     int
	negative int // as in basis
	count    int // of all landmarks
	inputs   int
}

// NewNystrom builds the map of spec on the landmarks in a, which must outlive it.
// If a is c's own arena, so must the landmarks.
func NewNystrom[T dense.Float](c engine.Call, a *engine.Arena, spec kernel.Spec, landmarks dense.Matrix[T]) (*Nystrom[T], error) {
	z := as[float64](c.Arena, landmarks)
	gram := engine.TakeMatrix[float64](c.Arena, z.Rows, z.Rows)
	if err := kernel.Gram(c.Part(0, 0.1), gram, spec, z, z); err != nil {
		return nil, err
	}
	roundings, build := kernel.Roundings(c.Arena, spec, landmarks), generalBasis[float64]
	if spec.IsPositive() {
		build = triangularBasis
	}
	b, err := build(c.Part(0.1, 1), gram, roundings*solve.Epsilon[float64]())
	if err != nil {
		return nil, err
	}
	if b.weights.Rows == 0 {
		b.weights.Cols = 1 // a landmark is kept for its width
	}
	n := &Nystrom[T]{rank: b.weights.Rows, negative: b.negative, count: z.Rows, inputs: z.Cols}
	if b.chosen != nil && roundings*b.amplification <= mostSingleRoundings && fitsSingle(gram, b.chosen) {
		n.narrow, err = landmarkProjection(c, a, b, spec, usedLandmarks(c, a, b, landmarks))
	} else {
		n.wide, err = landmarkProjection(c, a, b, spec, usedLandmarks(c, a, b, z))
	}
	return n, err
}

// The contract for float32 is 84 epsilons, and the worst of many features is
// off by about three times the estimate.
const mostSingleRoundings = 24

// fitsSingle reports whether the scale of the kernel values is far from the ends of float32's range.
func fitsSingle(gram dense.Matrix[float64], chosen []int) bool {
	return !slices.ContainsFunc(chosen, func(i int) bool { return gram.Row(i)[i] < 0x1p-60 || gram.Row(i)[i] > 0x1p60 })
}

// usedLandmarks returns those that the columns of the weights stand for, to last as long as a.
func usedLandmarks[W dense.Float](c engine.Call, a *engine.Arena, b basis, all dense.Matrix[W]) dense.Matrix[W] {
	if a == c.Arena && b.weights.Cols == all.Rows && slices.IsSorted(b.chosen) {
		return all
	}
	used := engine.TakeMatrix[W](a, b.weights.Cols, all.Cols)
	for i := range used.Rows {
		from := i
		if b.chosen != nil {
			from = b.chosen[i]
		}
		copy(used.Row(i), all.Row(from))
	}
	return used
}

// landmarkProjection packs the weights and the landmarks z into a, and keeps z.
func landmarkProjection[W dense.Float](c engine.Call, a *engine.Arena, b basis, spec kernel.Spec, z dense.Matrix[W]) (*projection[W], error) {
	p := newProjection[W](c, a, b)
	landmarks, err := kernel.Anchor(c.Part(1, 1), a, spec, z)
	p.landmarks, p.unpacked = &landmarks, z
	return &p, err
}

// NystromOfGram builds, in c's arena, the map that takes rows of Kxz.
func NystromOfGram[T dense.Float](c engine.Call, gram dense.Matrix[T]) (*Nystrom[T], error) {
	rounding := roundingOf(gram)
	if err := solve.CheckSymmetric(c.Aside(), gram, max(rounding, solve.Epsilon[T]())); err != nil {
		return nil, err
	}
	b, err := generalBasis(c, gram, rounding)
	if err != nil {
		return nil, err
	}
	p := newProjection[float64](c, c.Arena, b)
	return &Nystrom[T]{wide: &p, rank: p.rank, negative: b.negative}, nil
}

// Negative returns the number of negative eigenvalues of Kzz. Only without any
// is the approximation the product of the features.
func (n *Nystrom[T]) Negative() int { return n.negative }

// Dims implements Map.
func (n *Nystrom[T]) Dims() (inputs, count int) { return n.inputs, n.count }

// Transform implements Map. The features beyond the rank are 0.
func (n *Nystrom[T]) Transform(c engine.Call, dst, x dense.Matrix[T]) error {
	if n.narrow != nil {
		return project(c, n.narrow, dst, x)
	}
	return project(c, n.wide, dst, x)
}

// Approximate writes Kxz Kzz⁺ Kzx to dst.
func (n *Nystrom[T]) Approximate(c engine.Call, dst, x dense.Matrix[T]) error {
	share := float64(n.rank) / float64(n.rank+x.Rows)
	if n.negative > 0 {
		return n.approximateSigned(c.Part(0, share), c.Part(share, 1), dst, x)
	}
	z := engine.TakeMatrix[T](c.Arena, x.Rows, max(n.rank, 1))
	if err := n.Transform(c.Part(0, share), z, x); err != nil {
		return err
	}
	return kernel.Gram(c.Part(share, 1), dst, linear, z, z)
}

// approximateSigned stays in float64, since its positive and negative parts may cancel.
func (n *Nystrom[T]) approximateSigned(first, c engine.Call, dst, x dense.Matrix[T]) error {
	z, signed := engine.TakeMatrix[float64](c.Arena, x.Rows, n.rank), engine.TakeMatrix[float64](c.Arena, x.Rows, n.rank)
	if err := project(first, n.wide, z, x); err != nil {
		return err
	}
	engine.Copy(signed, z)
	for i := range signed.Rows {
		floats.Scale(-1, signed.Row(i)[:n.negative])
	}
	product, err := engine.NewProduct(c, signed, z, engine.Plain[float64](c.Arena, n.rank))
	if err != nil {
		return err
	}
	grid := engine.NewGrid[float64](dst.Rows, dst.Cols, n.rank, false)
	if err := engine.Each(c, grid.Work(), engine.Func(func(t engine.Task) {
		scratch := engine.NewScratch[float64](t.Arena, &grid)
		for at := range grid.At(t.Index).Tiles {
			product.Fill(scratch.For(at), at, t.Arena)
			dense.Convert(engine.In(dst, at), scratch.For(at))
		}
	})); err != nil {
		return err
	}
	_, err = engine.Largest(dst)
	return err
}
