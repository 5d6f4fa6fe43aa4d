package fairkl_test

import (
	"bytes"
	"math"
	"os"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
)

// The files have seen two batches, and must go on with the third.
func TestAccumulatorsOfTheFirstVersionLoad(t *testing.T) {
	batch := func(first, rows int) (x, y fairkl.Matrix[float64]) {
		x = generate[float64](rows, 3, func(i, j int) float64 { return float64((first + i) * (j + 2) % 17) })
		return x, generate[float64](rows, 2, func(i, j int) float64 { return math.Abs(x.At(i, j) - float64((first+i)%5)) })
	}
	read := func(name string) *bytes.Reader {
		return bytes.NewReader(must(os.ReadFile("../testdata/streams/" + name)))
	}
	stream, minibatch := fairkl.NewLinearStream[float64](fairkl.Debiased()), fairkl.NewMinibatchCKA[float64](fairkl.RBF(9), fairkl.Linear())
	add := func(s *fairkl.LinearStream[float64], m *fairkl.MinibatchCKA[float64], first, rows int) {
		x, y := batch(first, rows)
		must(0, s.Add(x, y))
		must(0, m.Add([]fairkl.Matrix[float64]{x}, []fairkl.Matrix[float64]{y}))
	}
	add(stream, minibatch, 0, 6000)
	add(stream, minibatch, 6000, 10)
	savedStream, savedMinibatch := must(fairkl.LoadLinearStream[float64](read("linear.npz"))), must(fairkl.LoadMinibatchCKA[float64](read("minibatch.npz")))
	add(stream, minibatch, 6010, 40)
	add(savedStream, savedMinibatch, 6010, 40)
	near[float64](t, "the stream's CKA", must(savedStream.CKA()), must(stream.CKA()), 1)
	near[float64](t, "the minibatch CKA", must(savedMinibatch.CKA()).At(0, 0), must(minibatch.CKA()).At(0, 0), 1)
}
