package fairkl

import (
	"github.com/fairkl/fairkl-go/internal/centering"
	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/dense"
)

// Center returns HKH for the square matrix k, where H = I − 11ᵀ/n. Its rows and
// columns sum to 0.
func Center[F Float](k Matrix[F], opts ...Option) (Matrix[F], error) {
	return center(k, false, opts)
}

// UCenter returns the U-centered form of k (Székely and Rizzo, 2014), on which
// the debiased statistics rest. Its diagonal is 0, and elsewhere it is
//
//	kᵢⱼ − (rᵢ + cⱼ)/(n−2) + s/((n−1)(n−2))
//
// where r, c and s are the sums of k's rows, columns and entries without its
// diagonal. It needs at least 3 rows.
func UCenter[F Float](k Matrix[F], opts ...Option) (Matrix[F], error) {
	return center(k, true, opts)
}

func center[F Float](k Matrix[F], debiased bool, opts []Option) (_ Matrix[F], err error) {
	in := []check.Input[F]{check.Named("k", k)}
	var tooFew error
	if debiased {
		tooFew = in[0].AtLeast(3, "U-centering")
	}
	c, err := begin(opts, in, in[0].Square(), tooFew)
	if err != nil {
		return Matrix[F]{}, err
	}
	defer c.End(&err)
	return c.fill(k.Rows, k.Rows, func(dst dense.Matrix[F]) error {
		return centering.Apply(c.Engine, dst, k.view(), debiased)
	})
}

// CenteringMatrix returns the n × n matrix H = I − 11ᵀ/n. [Center] does not need it.
func CenteringMatrix[F Float](n int, opts ...Option) (_ Matrix[F], err error) {
	c, err := begin[F](opts, nil, check.Positive("n", float64(n)))
	if err != nil {
		return Matrix[F]{}, err
	}
	defer c.End(&err)
	return c.fill(n, n, func(dst dense.Matrix[F]) error { return centering.Matrix(c.Engine, dst) })
}
