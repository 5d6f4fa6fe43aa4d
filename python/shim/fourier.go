//go:build python

package main

import (
	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/api"
	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/features"
)

// fourierOnce is FourierMapFrom and Transform without the copy of w, which
// random_kitchen_sinks would make at every call and costs more than a few rows.
func fourierOnce[F fairkl.Float](x, w fairkl.Matrix[F], b []F, opts []fairkl.Option) (err error) {
	in := []check.Input[F]{check.Named("x", x), check.Named("w", w), check.Named("b", fairkl.FromSlice(1, len(b), b))}
	var mismatch error
	if x.Cols != w.Rows {
		mismatch = check.Fail(check.ErrShape, "x has %d columns but w has %d rows", x.Cols, w.Rows)
	}
	var c api.Call[F]
	api.Apply(&c.Options, opts)
	if err := c.Begin(in, mismatch, check.SameCols(in[1], in[2])); err != nil {
		return err
	}
	defer c.End(&err)
	dst, err := c.Result(x.Rows, w.Cols)
	if err != nil {
		return err
	}
	return features.FourierOnce(c.Engine, dst, dense.Matrix[F](x), dense.Matrix[F](w), b)
}
