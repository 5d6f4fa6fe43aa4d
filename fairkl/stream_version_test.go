package fairkl_test

import (
	"bytes"
	"math"
	"os"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
)

// The files have seen the first batches, and must go on with the last.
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
	must(0, stream.Add(batch(0, 100_000))) // enough to be folded into sums
	add(stream, minibatch, 0, 10)
	savedStream, savedMinibatch := must(fairkl.LoadLinearStream[float64](read("linear.npz"))), must(fairkl.LoadMinibatchCKA[float64](read("minibatch.npz")))
	add(stream, minibatch, 10, 40)
	add(savedStream, savedMinibatch, 10, 40)
	near[float64](t, "the stream's CKA", must(savedStream.CKA()), must(stream.CKA()), 1)
	near[float64](t, "the minibatch CKA", must(savedMinibatch.CKA()).At(0, 0), must(minibatch.CKA()).At(0, 0), 1)
}
