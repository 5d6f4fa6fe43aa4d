//go:build python

package main

import (
	"bytes"
	"encoding/binary"
	"io"

	"github.com/fairkl/fairkl-go/fairkl"
)

// A layerList grows by one call for each layer, since a network may have more of
// them than a request has values. Python keeps the arrays alive while it is used.
type layerList[F fairkl.Float] []fairkl.Matrix[F]

func streamFunctions[F fairkl.Float]() map[string]function[F] {
	layers := func(c *call[F]) layerList[F] { return c.object().(layerList[F]) }
	stream := func(c *call[F]) *fairkl.LinearStream[F] { return c.object().(*fairkl.LinearStream[F]) }
	minibatch := func(c *call[F]) *fairkl.MinibatchCKA[F] { return c.object().(*fairkl.MinibatchCKA[F]) }
	return map[string]function[F]{
		"NoLayers":    func(*call[F]) (any, error) { return layerList[F]{}, nil },
		"AppendLayer": func(c *call[F]) (any, error) { return append(layers(c), c.matrix()), nil },
		"CKAMatrix": func(c *call[F]) (any, error) {
			return shapeAndEntries(fairkl.CKAMatrix(c.kernel(), c.kernel(), layers(c), layers(c), c.options()...))
		},

		"NewLinearStream":  func(c *call[F]) (any, error) { return fairkl.NewLinearStream[F](c.options()...), nil },
		"LoadLinearStream": func(c *call[F]) (any, error) { return fairkl.LoadLinearStream[F](bytes.NewReader(c.bytes())) },
		"LinearStream.Add": func(c *call[F]) (any, error) {
			return 0.0, stream(c).Add(c.matrix(), c.matrix(), c.options()...)
		},
		"LinearStream.Merge": func(c *call[F]) (any, error) { return 0.0, stream(c).Merge(stream(c), c.options()...) },
		"LinearStream.HSIC":  func(c *call[F]) (any, error) { return stream(c).HSIC(c.options()...) },
		"LinearStream.CKA":   func(c *call[F]) (any, error) { return stream(c).CKA(c.options()...) },

		"NewMinibatchCKA":  func(c *call[F]) (any, error) { return fairkl.NewMinibatchCKA[F](c.kernel(), c.kernel()), nil },
		"LoadMinibatchCKA": func(c *call[F]) (any, error) { return fairkl.LoadMinibatchCKA[F](bytes.NewReader(c.bytes())) },
		"MinibatchCKA.Add": func(c *call[F]) (any, error) {
			return 0.0, minibatch(c).Add(layers(c), layers(c), c.options()...)
		},
		"MinibatchCKA.Merge": func(c *call[F]) (any, error) { return 0.0, minibatch(c).Merge(minibatch(c)) },
		"MinibatchCKA.CKA":   func(c *call[F]) (any, error) { return shapeAndEntries(minibatch(c).CKA()) },

		"Accumulator.Rows": func(c *call[F]) (any, error) { return float64(c.object().(accumulator).Rows()), nil },
		"Accumulator.Save": func(c *call[F]) (any, error) { return saved(c.object().(accumulator), nil) },
	}
}

type accumulator interface {
	Rows() int
	Save(io.Writer) error
}

// shapeAndEntries returns the number of columns and then the entries, as float64 whatever the call's type.
func shapeAndEntries(m fairkl.Matrix[float64], err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	return binary.Append(nil, binary.NativeEndian, append([]float64{float64(m.Cols)}, m.Data...))
}
