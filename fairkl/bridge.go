package fairkl

import (
	"cmp"
	"io"

	"github.com/fairkl/fairkl-go/internal/archive"
	"github.com/fairkl/fairkl-go/internal/bridge"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/memory"
)

func init() { bridge.Single, bridge.Double = beginBridged[float32], beginBridged[float64] }

func beginBridged[F Float](opts any, inputs ...bridge.Input[F]) (bridge.Call[F], error) {
	var in []input[F]
	for _, named := range inputs {
		in = append(in, input[F]{named.Name, Matrix[F](named.Matrix)})
	}
	c, err := begin(opts.([]Option), in)
	return bridge.Call[F]{
		Call: c.engine, End: c.end, Fits: c.fits, Stop: c.stop, Blame: blame,
		Read: func(r io.Reader, newest int, kind string) (*archive.File, error) {
			return archive.Read(r, cmp.Or(c.memoryLimit, int64(memory.Limit())), newest, kind)
		},
		Result: func(rows, cols int) (dense.Matrix[F], error) {
			dst, err := c.result(rows, cols)
			return dst.view(), err
		},
		Fix: func(part engine.Call, given any, x dense.Matrix[F]) (any, kernel.Spec, error) {
			k := given.(Kernel)
			if err := cmp.Or(k.check(), c.fitsKernel(k, dense.Stack[F]{x})); err != nil {
				return k, k.spec, err
			}
			k, err := fixBandwidth(part, k, x)
			return k, k.spec, err
		},
	}, err
}
