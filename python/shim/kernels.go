//go:build python

package main

// #include "request.h"
import "C"

import (
	"encoding/binary"
	"math"
	"unsafe"

	"github.com/fairkl/fairkl-go/fairkl"
)

func kernelFunctions[F fairkl.Float]() map[string]function[F] {
	return map[string]function[F]{
		"Gram": func(c *call[F]) (any, error) {
			return fairkl.Gram(c.kernel(), c.matrix(), c.options()...)
		},
		"CrossGram": func(c *call[F]) (any, error) {
			return fairkl.CrossGram(c.kernel(), c.matrix(), c.matrix(), c.options()...)
		},
		"MedianBandwidth": func(c *call[F]) (any, error) {
			return fairkl.MedianBandwidth(c.matrix(), c.options()...)
		},
		"ParseKernel": func(c *call[F]) (any, error) {
			var k fairkl.Kernel
			err := k.UnmarshalText(c.bytes())
			return k, err
		},
		"CheckMercer": func(c *call[F]) (any, error) {
			return proof(fairkl.CheckMercer(c.kernel(), c.matrix(), c.options()...))
		},
		"CheckMercerFromGram": func(c *call[F]) (any, error) {
			return proof(fairkl.CheckMercerFromGram(c.matrix(), c.options()...))
		},
	}
}

// proof returns a failed check's vector and then its message, or else no bytes.
func proof(alpha []float64, failure error) ([]byte, error) {
	if alpha == nil {
		return nil, failure
	}
	numbers, err := binary.Append(nil, binary.NativeEndian, alpha)
	return append(numbers, failure.Error()...), err
}

// kernel reads one from ParseKernel. The commonest skip that, and so must any with a Python function in it.
func (c *call[F]) kernel() fairkl.Kernel {
	switch name := c.name(); name {
	case "Parsed":
		return c.object().(fairkl.Kernel)
	case "RBF":
		return fairkl.RBF(c.number())
	case "RBFMedian":
		return fairkl.RBFMedian()
	case "Linear":
		return fairkl.Linear()
	case "Polynomial":
		return fairkl.Polynomial(c.integer(), c.number())

	case "Sum":
		return c.fold(fairkl.Sum)
	case "Product":
		return c.fold(fairkl.Product)
	case "Scaled":
		return fairkl.Scaled(c.number(), c.kernel())
	case "Power":
		return fairkl.Power(c.kernel(), c.integer())
	case "Exp":
		return fairkl.Exp(c.kernel())
	case "Normalized":
		return fairkl.Normalized(c.kernel())
	case "FuncKernel":
		return fairkl.FuncKernel(c.pairFunction())
	case "DistanceKernel":
		return fairkl.DistanceKernel(c.pairFunction())
	case "FeatureKernel":
		count, run := c.integer(), c.rowFunction()
		return fairkl.FeatureKernel(count, func(dst, x []float64) { copy(dst, run(x, nil)) })
	default:
		panic("no kernel " + name)
	}
}

func (c *call[F]) fold(combine func(fairkl.Kernel, ...fairkl.Kernel) fairkl.Kernel) fairkl.Kernel {
	parts := make([]fairkl.Kernel, c.integer())
	for i := range parts {
		parts[i] = c.kernel()
	}
	return combine(parts[0], parts[1:]...)
}

func (c *call[F]) pairFunction() func(x, y []float64) float64 {
	run := c.rowFunction()
	return func(x, y []float64) float64 { return run(x, y)[0] }
}

// rowFunction reads an array of float64, and a callable that finds rows at its start
// and leaves its result after them. It keeps the call on this thread, the only one
// that may enter Python. The function is valid until the call ends.
func (c *call[F]) rowFunction() func(x, y []float64) []float64 {
	array, callable := c.next(C.ARRAY), c.next(C.CALLABLE).data
	shared := unsafe.Slice((*float64)(array.data), array.rows)
	c.opts = append(c.opts, fairkl.Threads(1))
	return func(x, y []float64) []float64 {
		copy(shared[copy(shared, x):], y)
		result := shared[len(x)+len(y):]
		if c.context.Err() != nil || !C.run_callable(c.request, callable) {
			c.cancel()
			result[0] = math.NaN()
		}
		return result
	}
}
