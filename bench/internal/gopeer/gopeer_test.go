package gopeer

import (
	"math/rand/v2"
	"testing"

	"github.com/fairkl/fairkl-go/bench/internal/job"
	"github.com/fairkl/fairkl-go/bench/internal/reference"
	"github.com/fairkl/fairkl-go/internal/dense"
)

// A peer that skipped part of the work would look faster than it is.
func TestPeersComputeTheSameThing(t *testing.T) {
	for name := range Modules {
		t.Run(name+"/float32", func(t *testing.T) { agree(t, Open[float32](name)) })
		t.Run(name+"/float64", func(t *testing.T) { agree(t, Open[float64](name)) })
	}
}

func agree[F dense.Float](t *testing.T, l Library[F]) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(rows, cols int) dense.Matrix[F] {
		m := dense.New[F](rows, cols)
		for i := range m.Data {
			m.Data[i] = F(random.NormFloat64())
		}
		return m
	}
	expect := func(about string, checker func(job.Call, []reference.Matrix) *reference.Check, c job.Call, got []F, in ...dense.Matrix[F]) {
		var wide []reference.Matrix
		for _, m := range in {
			wide = append(wide, dense.Widen(m))
		}
		check := checker(c, wide)
		var sample []float64
		for _, p := range check.Positions {
			sample = append(sample, float64(got[p]))
		}
		const roughest = 2e-4 // float32 sums, and an exp that is good to 10⁻⁵
		if off := check.Error(len(got), sample); off > roughest {
			t.Errorf("%s with %v on %d columns is off by %g", about, c.Kernel, in[0].Cols, off)
		}
	}

	const n = tileSide + 45
	for _, cols := range []int{3, 170} { // both kinds of product, and both forms of linear CKA
		x, y, w, b := draw(n, cols), draw(n, cols), draw(cols, n), draw(1, n)
		gaussian := job.Kernel{Name: job.RBF, Sigma: 1 + float64(cols)/15}
		for _, k := range []job.Kernel{gaussian, {Name: job.Linear}, {Name: job.Polynomial, Degree: 3, Coef0: 1}} {
			c := job.Call{Kernel: k, KernelY: k}
			expect("Gram", reference.Gram, c, l.Gram(k, x, x).Data, x)
			expect("cross Gram", reference.Gram, c, l.Gram(k, x, y).Data, x, y)
			expect("HSIC", reference.HSIC, c, []F{F(l.Dependence(c, x, y, false))}, x, y)
			expect("CKA", reference.CKA, c, []F{F(l.Dependence(c, x, y, true))}, x, y)
		}
		for _, debiased := range []bool{false, true} {
			c := job.Call{Kernel: gaussian, Debiased: debiased}
			expect("MMD", reference.MMD, c, []F{F(l.MMD(c, x, y))}, x, y)
		}
		k := l.Gram(gaussian, x, x)
		expect("Center", reference.Center, job.Call{}, l.Center(k).Data, k)
		for _, x := range []dense.Matrix[F]{x, draw(1, cols)} {
			expect("Fourier", reference.Fourier, job.Call{}, l.FourierMap(w, b.Data)(x).Data, x, w, b)
		}
	}
}
