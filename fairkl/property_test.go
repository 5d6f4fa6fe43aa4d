package fairkl_test

import (
	"flag"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/fairkl/fairkl-go/fairkl"
)

func init() {
	// Every run draws the same cases, unless -rapid.seed says otherwise.
	for name, value := range map[string]string{"rapid.seed": "2027", "rapid.checks": "30", "rapid.nofailfile": "true"} {
		must(0, flag.Set(name, value))
	}
}

// trial is a drawn sample, a dependent one, and a kernel.
type trial[F fairkl.Float] struct {
	*rapid.T
	x, y     fairkl.Matrix[F]
	k        fairkl.Kernel
	debiased fairkl.Option
}

// property makes a test of check, for kernels that a translation changes or not.
func property[F fairkl.Float](anyKernel bool, check func(trial[F])) func(*testing.T) {
	return rapid.MakeCheck(func(t *rapid.T) {
		n, d := rapid.IntRange(6, 130).Draw(t, "n"), rapid.IntRange(2, 40).Draw(t, "d")
		// Multiples of 2⁻⁸ can be translated without rounding.
		noise := normal[F](rapid.Uint64().Draw(t, "seed"), n, d)
		x := generate[F](n, d, func(i, j int) float64 { return math.Round(256*noise.At(i, j)) / 256 })
		kernels := []fairkl.Kernel{
			fairkl.RBF(rapid.Float64Range(0.5, 20).Draw(t, "width") * math.Sqrt(float64(d))), fairkl.RBFMedian(), fairkl.Linear(),
		}
		if anyKernel {
			kernels = append(kernels, fairkl.ScaledPolynomial(3, 1, 1/float64(d)))
		}
		check(trial[F]{t, x, noisyCopy(x, d), rapid.SampledFrom(kernels).Draw(t, "kernel"), debiasedIf(rapid.Bool().Draw(t, "debiased"))})
	})
}

func (t trial[F]) cka(x, y fairkl.Matrix[F]) float64 {
	return must(fairkl.CKA(t.k, t.k, x, y, t.debiased))
}
func (t trial[F]) mmd(x, y fairkl.Matrix[F]) float64 { return must(fairkl.MMD(t.k, x, y, t.debiased)) }

// mmdScale is the contract's: a tenth of the kernel's range.
func (t trial[F]) mmdScale() float64 {
	least, greatest := tableOf(must(fairkl.Gram(t.k, t.x))).bounds()
	return (greatest - least) / 10
}

func TestSymmetry(t *testing.T) {
	inBothPrecisions(t, property(true, symmetry[float32]), property(true, symmetry[float64]))
}

func symmetry[F fairkl.Float](t trial[F]) {
	gram := must(fairkl.Gram(t.k, t.x))
	for _, m := range []fairkl.Matrix[F]{gram, must(fairkl.Center(gram)), must(fairkl.UCenter(gram))} {
		nearAll(t, "a symmetric matrix", m, tabulate(m.Cols, m.Rows, m.T().At), 0)
	}
	near[F](t, "CKA(y, x)", t.cka(t.y, t.x), t.cka(t.x, t.y), 1)
	near[F](t, "MMD(y, x)", t.mmd(t.y, t.x), t.mmd(t.x, t.y), t.mmdScale())
}

func TestIdentities(t *testing.T) {
	inBothPrecisions(t, property(true, identities[float32]), property(true, identities[float64]))
}

func identities[F fairkl.Float](t trial[F]) {
	near[F](t, "CKA(x, x)", t.cka(t.x, t.x), 1, 1)
	near[F](t, "MMD(x, x)", must(fairkl.MMD(t.k, t.x, t.x)), 0, t.mmdScale())

	gram := must(fairkl.Gram(t.k, t.x))
	_, largest := tableOf(gram).bounds()
	for _, center := range []func(fairkl.Matrix[F], ...fairkl.Option) (fairkl.Matrix[F], error){fairkl.Center[F], fairkl.UCenter[F]} {
		once := must(center(gram))
		nearAll(t, "centering twice", must(center(once)), tableOf(once), largest)
	}
	h := tableOf(must(fairkl.CenteringMatrix[float64](gram.Rows)))
	nearAll(t, "HKH", must(fairkl.Center(gram)), products(products(h, tableOf(gram)), h), largest)
}

func TestTranslation(t *testing.T) {
	inBothPrecisions(t, property(false, translation[float32]), property(false, translation[float64]))
}

func translation[F fairkl.Float](t trial[F]) {
	shift := rapid.SliceOfN(rapid.IntRange(-30000, 30000), t.x.Cols, t.x.Cols).Draw(t.T, "shift")
	moved := generate[F](t.x.Rows, t.x.Cols, func(i, j int) float64 { return t.x.At(i, j) + float64(shift[j]) })
	sameStatistics(t, moved)
}

func TestRotation(t *testing.T) {
	inBothPrecisions(t, property(true, rotation[float32]), property(true, rotation[float64]))
}

func rotation[F fairkl.Float](t trial[F]) {
	turned := widen(t.x)
	for range 3 * turned.Cols {
		a := rapid.IntRange(0, turned.Cols-2).Draw(t.T, "plane")
		sin, cos := math.Sincos(rapid.Float64Range(0, 7).Draw(t.T, "angle"))
		for i := range turned.Rows {
			row := turned.Row(i)
			row[a], row[a+1] = cos*row[a]-sin*row[a+1], sin*row[a]+cos*row[a+1]
		}
	}
	moved := fairkl.FromSlice(turned.Rows, turned.Cols, make([]F, len(turned.Data)))
	for i, v := range turned.Data {
		moved.Data[i] = F(v)
	}
	sameStatistics(t, moved)
}

func sameStatistics[F fairkl.Float](t trial[F], moved fairkl.Matrix[F]) {
	halves := func(m fairkl.Matrix[F]) (head, tail fairkl.Matrix[F]) {
		return fairkl.FromSlice(3, m.Cols, m.Data[:3*m.Cols]), fairkl.FromSlice(m.Rows-3, m.Cols, m.Data[3*m.Cols:])
	}
	near[F](t, "CKA after moving", t.cka(moved, t.y), t.cka(t.x, t.y), 1)
	near[F](t, "MMD after moving", t.mmd(halves(moved)), t.mmd(halves(t.x)), t.mmdScale())
}

func TestBitsDoNotDependOnThreads(t *testing.T) {
	inBothPrecisions(t, sameBits[float32], sameBits[float64])
}

func sameBits[F fairkl.Float](t *testing.T) {
	shapes := [][2]int{{431, 3}, {210, 150}, {1200, 9}}
	if testing.Short() {
		shapes = shapes[:1]
	}
	for _, shape := range shapes {
		x := normal[F](1, shape[0], shape[1])
		y, k, linear := noisyCopy(x, x.Cols), fairkl.RBFMedian(), fairkl.Linear()
		results := func(threads int) []float64 {
			option := fairkl.Threads(threads)
			gram := must(fairkl.Gram(k, x, option))
			features := must(must(fairkl.NewFourierMap[F](x.Cols, 500, 2, 1, option)).Transform(x, option))
			return slices.Concat(widen(gram).Data, widen(must(fairkl.Center(gram, option))).Data, widen(features).Data, []float64{
				must(fairkl.HSIC(k, k, x, y, option)),
				must(fairkl.CKA(linear, linear, x, y, option, fairkl.Debiased())),
				must(fairkl.CKAFromGram(gram, must(fairkl.Gram(linear, y, option)), option)),
				must(fairkl.MMD(k, x, y, option)),
			})
		}
		alone := results(1)
		for _, threads := range []int{2, 7} {
			if !slices.Equal(results(threads), alone) {
				t.Errorf("%v: %d threads give other bits than one", shape, threads)
			}
		}
	}
}
