package features

import (
	"slices"

	"github.com/fairkl/fairkl-go/internal/archive"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
)

// File implements Map. It leaves the kernel to the caller.
func (n *Nystrom[T]) File() *archive.File {
	f := archive.New(NystromKind, Version)
	if n.narrow != nil {
		n.narrow.save(f, n.count)
	} else {
		n.wide.save(f, n.count)
	}
	return f
}

func (p *projection[W]) save(f *archive.File, count int) {
	archive.PutMatrix(f, "landmarks", p.unpacked)
	weights := dense.Of(p.values, count, make([]W, p.values*count))
	for s, strip := range p.strips {
		strip.UnpackColumns(weights.View(0, s*stripWidth(p.values), strip.Depth, strip.Rows))
	}
	archive.PutMatrix(f, "weights", weights)
	f.PutText("precision", dense.Pick[W]("float32", "float64"))
}

// LoadNystrom undoes File. It leaves any fault in f.
func LoadNystrom[T dense.Float](c engine.Call, f *archive.File, spec kernel.Spec) (_ *Nystrom[T], err error) {
	landmarks := archive.Matrix[float64](f, "landmarks", archive.Any, archive.Any)
	weights, precision := archive.Matrix[float64](f, "weights", landmarks.Rows, archive.Any), f.Text("precision")
	if precision != "float32" && precision != "float64" {
		f.Failf("its precision is %.40q, not float32 or float64", precision)
	}
	if f.Err() != nil {
		return nil, nil
	}
	b := basis{weights: dense.Of(weights.Cols, weights.Rows, make([]float64, len(weights.Data)))}
	for i := range weights.Rows {
		for j, weight := range weights.Row(i) {
			b.weights.Row(j)[i] = weight
		}
	}
	for b.weights.Rows > 0 && !slices.ContainsFunc(b.weights.Row(b.weights.Rows-1), func(w float64) bool { return w != 0 }) {
		b.weights.Rows--
	}
	n, a := &Nystrom[T]{rank: b.weights.Rows, count: weights.Cols, inputs: landmarks.Cols}, new(engine.Arena)
	if precision == "float32" {
		n.narrow, err = landmarkProjection(c, a, b, spec, as[T](a, landmarks))
	} else {
		// Rounding these to T would spoil an ill-conditioned map, whose weights magnify it.
		n.wide, err = landmarkProjection(c, a, b, spec, landmarks)
	}
	return n, err
}
