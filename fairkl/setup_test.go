package fairkl_test

import (
	"math/rand/v2"
	"os"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// inBothPrecisions runs a test's two instances on every back end that can run
// here, or on the one that FAIRKL_BACKEND names.
func inBothPrecisions(t *testing.T, single, double func(*testing.T)) {
	chosen := os.Getenv(simd.Variable)
	defer simd.Use(chosen)
	names := []string{chosen}
	if chosen == "" {
		names = nil
		for _, backend := range simd.Available() {
			names = append(names, backend.Name)
		}
	}
	for _, name := range names {
		simd.Use(name)
		t.Run(name+"/float32", single)
		t.Run(name+"/float64", double)
	}
}

// tolerance is the accuracy contract.
func tolerance[F fairkl.Float]() float64 { return dense.Pick[F](1e-5, 1e-11) }

func debiasedIf(debiased bool) fairkl.Option {
	if debiased {
		return fairkl.Debiased()
	}
	return nil
}

// generate returns the matrix with entry(i, j), rounded to float32 so that both precisions see the same values.
func generate[F fairkl.Float](rows, cols int, entry func(i, j int) float64) fairkl.Matrix[F] {
	m := fairkl.FromSlice(rows, cols, make([]F, rows*cols))
	for i := range m.Data {
		m.Data[i] = F(float32(entry(i/cols, i%cols)))
	}
	return m
}

// normal returns standard normal entries.
func normal[F fairkl.Float](seed uint64, rows, cols int) fairkl.Matrix[F] {
	random := rand.New(rand.NewPCG(seed, 0))
	return generate[F](rows, cols, func(int, int) float64 { return random.NormFloat64() })
}

func widen[F fairkl.Float](m fairkl.Matrix[F]) fairkl.Matrix[float64] {
	return fairkl.Matrix[float64](dense.Widen(dense.Matrix[F](m)))
}

// must returns value, and fails the running test by panicking if there is an error.
func must[V any](value V, err error) V {
	if err != nil {
		panic(err)
	}
	return value
}

// dependence is HSIC or CKA.
type dependence[F fairkl.Float] func(kx, ky fairkl.Kernel, x, y fairkl.Matrix[F], opts ...fairkl.Option) (float64, error)
