package fairkl_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/archive"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/features"
)

func ExampleNewStructuredMap() {
	m, _ := fairkl.NewStructuredMap[float64](2, 4096, 1, 7)
	z, _ := m.Transform(fairkl.FromSlice(2, 2, []float64{0, 0, 1, 0}))
	k, _ := fairkl.Gram(fairkl.Linear(), z)
	fmt.Printf("%.2f, against exp(−½) = %.2f\n", k.At(0, 1), math.Exp(-0.5))
	// Output: 0.61, against exp(−½) = 0.61
}

func ExampleNewSignMap() {
	m, _ := fairkl.NewSignMap[float64](2, 100_000, 7)
	z, _ := m.Transform(fairkl.FromSlice(2, 2, []float64{1, 0, 5, 5})) // 45° apart
	k, _ := fairkl.Gram(fairkl.Linear(), z)
	fmt.Printf("%.1f\n", k.At(0, 1))
	// Output: 0.5
}

func ExampleSampleLandmarks() {
	landmarks, _ := fairkl.SampleLandmarks(fairkl.Column([]float64{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}), 4, 7)
	fmt.Println(landmarks.Data)
	// Output: [2 5 6 8]
}

func ExampleLoadFeatureMap() {
	var file bytes.Buffer
	built, _ := fairkl.NewStructuredMap[float32](768, 2048, 27.7, 1)
	_ = built.Save(&file)

	m, _ := fairkl.LoadFeatureMap[float32](&file)
	inputs, count := m.Dims()
	x, z := fairkl.FromSlice(1, inputs, make([]float32, inputs)), fairkl.FromSlice(1, count, make([]float32, count))
	_, err := m.Transform(x, fairkl.Into(z)) // allocates nothing
	fmt.Printf("%.4f %v\n", z.At(0, 0), err)
	// Output: 0.0221 <nil>
}

// everyMap returns a map of each kind, and Nyström maps that compute in each way.
func everyMap[F fairkl.Float](inputs, count int) map[string]*fairkl.FeatureMap[F] {
	sigma, z := math.Sqrt(float64(inputs)), normal[F](9, count, inputs)
	return map[string]*fairkl.FeatureMap[F]{
		"dense":              must(fairkl.NewFourierMap[F](inputs, count, sigma, 1)),
		"structured":         must(fairkl.NewStructuredMap[F](inputs, count, sigma, 1)),
		"sign":               must(fairkl.NewSignMap[F](inputs, count, 1)),
		"nystrom":            must(fairkl.NewNystromMap(fairkl.RBFMedian(), z)),
		"nystrom, narrow":    must(fairkl.NewNystromMap(fairkl.RBF(sigma/4), z)),
		"nystrom, singular":  must(fairkl.NewNystromMap(fairkl.RBF(100*sigma), z)),
		"nystrom, quadratic": must(fairkl.NewNystromMap(fairkl.Polynomial(2, 1), z)),
		"nystrom, product":   must(fairkl.NewNystromMap(fairkl.Product(fairkl.RBF(9*sigma), fairkl.Matern(2.5, 9*sigma)), z)),
		"nystrom, NTK":       must(fairkl.NewNystromMap(fairkl.NTK(2), z)),
		"nystrom, rank 0":    must(fairkl.NewNystromMap(fairkl.Linear(), generate[F](count, inputs, func(int, int) float64 { return 0 }))),
	}
}

func saved[F fairkl.Float](m *fairkl.FeatureMap[F]) []byte {
	var file bytes.Buffer
	must(0, m.Save(&file))
	return file.Bytes()
}

func opened(file []byte) *archive.File {
	return must(archive.Read(bytes.NewReader(file), math.MaxInt32, features.Version, features.Kinds...))
}

func TestFeaturesDependOnTheRowAlone(t *testing.T) {
	inBothPrecisions(t, featuresDependOnTheRowAlone[float32], featuresDependOnTheRowAlone[float64])
}

func featuresDependOnTheRowAlone[F fairkl.Float](t *testing.T) {
	shapes := [][2]int{{3, 101}, {7, 101}, {130, 50}}
	if testing.Short() {
		shapes = shapes[1:2]
	}
	for _, shape := range shapes {
		x := normal[F](3, 110, shape[0]+2)
		x.Cols = shape[0]
		x.Row(5)[0], x.Row(60)[1] = 1e4, -1e15
		for name, m := range everyMap[F](shape[0], shape[1]) {
			want := must(m.Transform(x))
			loaded := must(fairkl.LoadFeatureMap[F](bytes.NewReader(saved(m))))
			if !bytes.Equal(saved(loaded), saved(m)) {
				t.Errorf("%s %v: saving the loaded map gives another file", name, shape)
			}
			var all sync.WaitGroup
			for _, batch := range [][2]int{{0, 1}, {4, 2}, {5, 8}, {61, 49}, {0, 110}} {
				all.Go(func() {
					got := must(loaded.Transform(batchOf(x, batch[0], batch[1]), fairkl.Threads(1+batch[0]%3)))
					if !slices.Equal(got.Data, want.Data[batch[0]*want.Cols:][:len(got.Data)]) {
						t.Errorf("%s %v: the features of the batch %v differ", name, shape, batch)
					}
				})
			}
			all.Wait()
		}
	}
}

func TestDoubleMapsServeSingleRows(t *testing.T) {
	x := normal[float32](3, 20, 3)
	for name, m := range everyMap[float64](3, 101) {
		want := must(m.Transform(widen(x))).Data
		single := must(fairkl.LoadFeatureMap[float32](bytes.NewReader(saved(m))))
		again := must(fairkl.LoadFeatureMap[float32](bytes.NewReader(saved(single))))
		for _, m := range []*fairkl.FeatureMap[float32]{single, again} {
			if !slices.EqualFunc(must(m.Transform(x)).Data, want, func(got float32, want float64) bool {
				return math.Abs(float64(got)-want) <= tolerance[float32]()
			}) {
				t.Errorf("%s: float32 gives other features", name)
			}
		}
	}
}

// structuredWeights forms the W that a saved map stands for, a column to a row.
func structuredWeights(f *archive.File, angle int) []float64 {
	inputs, signs := int(f.Integer("inputs")), archive.Matrix[float64](f, "signs", 3, archive.Any)
	width := max(128, 1<<bits.Len(uint(inputs-1)))
	w := make([]float64, width)
	w[angle%width] = 2 * math.Pi * archive.Vector[float64](f, "frequencies", archive.Any)[angle]
	for round := 2; round >= 0; round-- {
		next := make([]float64, width)
		for i := range next {
			for j, value := range w {
				next[i] += value * float64(1-bits.OnesCount(uint(i&j))%2*2)
			}
			next[i] *= signs.Row(round)[angle/width*width+i]
		}
		w = next
	}
	return w[:inputs]
}

func TestStructuredMatchesDefinition(t *testing.T) {
	inBothPrecisions(t, structuredMatches[float32], structuredMatches[float64])
}

func structuredMatches[F fairkl.Float](t *testing.T) {
	for _, c := range []struct {
		inputs, count int
		scale, offset float64
	}{{1, 1, 1, 0}, {2, 2050, 1e-20, 0}, {128, 257, 1, 1e3}, {129, 2049, 1e20, 0}, {300, 7, 1, 0}} {
		m, x := must(fairkl.NewStructuredMap[F](c.inputs, c.count, c.scale, 5)), normal[F](1, 3, c.inputs)
		for i := range x.Data {
			x.Data[i] = x.Data[i]*F(c.scale) + F(c.offset)
		}
		z, file, half, amplitude := must(m.Transform(x)), opened(saved(m)), (c.count+1)/2, math.Sqrt(2/float64(c.count))
		for _, j := range []int{0, half - 1, c.count * 2 / 3, c.count - 1} {
			w, phase := structuredWeights(file, j%half), math.Pi/4*float64(1-j/half*2)
			for i := range x.Rows {
				angle, length := phase, 0.0
				for k, value := range x.Row(i) {
					angle, length = angle+float64(value)*w[k], math.Hypot(length, float64(value))
				}
				scale := amplitude * (1 + length*math.Sqrt(float64(c.inputs))/c.scale/10)
				if want := amplitude * math.Cos(angle); !(math.Abs(z.At(i, j)-want) <= tolerance[F]()*scale) {
					t.Errorf("%+v: feature (%d, %d) is %v, want %v", c, i, j, z.At(i, j), want)
				}
			}
		}
	}
}

// kernelError returns the root mean square error of the products of features, over some seeds.
func kernelError(x, want fairkl.Matrix[float32], seeds uint32, draw func(seed uint32) (*fairkl.FeatureMap[float32], error)) float64 {
	var sum float64
	for seed := range seeds {
		for i, got := range must(fairkl.Gram(fairkl.Linear(), must(must(draw(seed)).Transform(x)))).Data {
			sum += float64((got - want.Data[i]) * (got - want.Data[i]))
		}
	}
	return math.Sqrt(sum / float64(len(want.Data)*int(seeds)))
}

func TestStructuredIsNoWorseThanDense(t *testing.T) {
	for _, inputs := range []int{2, 16, 100, 768} {
		if testing.Short() && inputs > 16 {
			break
		}
		x, sigma := normal[float32](2, 24, inputs), math.Sqrt(float64(inputs))
		want := must(fairkl.Gram(fairkl.RBF(sigma), x))
		for _, count := range []int{65, 1024} {
			errorOf := func(draw func(int, int, float64, uint32, ...fairkl.Option) (*fairkl.FeatureMap[float32], error)) float64 {
				return math.Sqrt(float64(count)) * kernelError(x, want, 16, func(seed uint32) (*fairkl.FeatureMap[float32], error) {
					return draw(inputs, count, sigma, seed)
				})
			}
			structured, dense := errorOf(fairkl.NewStructuredMap[float32]), errorOf(fairkl.NewFourierMap[float32])
			t.Logf("d = %d, D = %d: √D times the error is %.2f structured, and %.2f dense", inputs, count, structured, dense)
			if !(0.4 < structured && structured < dense && dense < 1.1) {
				t.Errorf("d = %d, D = %d: √D times the error is %v structured, and %v dense", inputs, count, structured, dense)
			}
		}
	}
}

// Any bias would show where the noise is as small as here. With fixed lengths and
// no padding, the kernel of one column would be a cosine. Without jitter, that of
// the distant one-hot rows would not fall to 0.
func TestStructuredIsUnbiasedOnNarrowRows(t *testing.T) {
	const count = 1 << 19
	if testing.Short() {
		t.Skip()
	}
	for _, inputs := range []int{1, 128} {
		x := generate[float32](8, inputs, func(i, j int) float64 { return 0.7 * float64(i*(1-min(j, 1))) })
		clear(x.Data[6*inputs:])
		x.Row(6)[inputs/2], x.Row(7)[inputs-1] = 50, -50
		got := kernelError(x, must(fairkl.Gram(fairkl.RBF(1), x)), 2, func(seed uint32) (*fairkl.FeatureMap[float32], error) {
			return fairkl.NewStructuredMap[float32](inputs, count, 1, seed)
		})
		if got > 1/math.Sqrt(count) {
			t.Errorf("d = %d: the error is %v", inputs, got)
		}
	}
}

func TestSignFeaturesConvergeToArcsine(t *testing.T) {
	x := normal[float32](4, 16, 5)
	clear(x.Row(0))
	want := must(fairkl.Gram(fairkl.Arcsine(), x))
	for _, count := range []int{50, 800, 12800} {
		got := kernelError(x, want, 6, func(seed uint32) (*fairkl.FeatureMap[float32], error) {
			return fairkl.NewSignMap[float32](x.Cols, count, seed)
		})
		if scaled := got * math.Sqrt(float64(count)); scaled < 0.75 || scaled > 1.05 {
			t.Errorf("D = %d: √D times the error is %v", count, scaled)
		}
	}
}

func TestNystromMapOnStrayRows(t *testing.T) {
	inBothPrecisions(t, strayRows[float32], strayRows[float64])
}

func strayRows[F fairkl.Float](t *testing.T) {
	const cols = 40
	k, z := fairkl.RBF(math.Sqrt(cols)), normal[F](1, 20, cols)
	x := generate[F](30, cols, func(i, j int) float64 { return z.At(0, j) * math.Pow(1.1, float64(i*i)) / 1e3 })
	x.Row(29)[0] = F(dense.Pick[F](3e38, 1e308))
	m := must(fairkl.NewNystromMap(k, z))
	// The approximation is exact wherever one of the two rows is a landmark.
	got := must(fairkl.CrossGram(fairkl.Linear(), widen(must(m.Transform(x))), widen(must(m.Transform(z)))))
	for i, want := range must(fairkl.CrossGram(k, widen(x), widen(z))).Data {
		if !(math.Abs(got.Data[i]-want) <= tolerance[F]()) {
			t.Fatalf("row %d: got %v, want %v", i/z.Rows, got.Data[i], want)
		}
	}
}

func TestSampleLandmarksIsUniform(t *testing.T) {
	const seeds = 3000
	counts := map[[2]float64]int{}
	for seed := range uint32(seeds) {
		counts[[2]float64(must(fairkl.SampleLandmarks(fairkl.Column([]float64{0, 1, 2, 3}), 2, seed)).Data)]++
	}
	for pair, count := range counts {
		if pair[0] >= pair[1] || math.Abs(float64(count)-seeds/6) > 80 { // four standard errors
			t.Errorf("%v was chosen %d times of %d", pair, count, seeds)
		}
	}
}

// The files are those of the first release, and features.npz has what NumPy makes of them.
func TestFirstVersionStillLoadsAndSeedsStillHold(t *testing.T) {
	inBothPrecisions(t, firstVersion[float32], firstVersion[float64])
}

func firstVersion[F fairkl.Float](t *testing.T) {
	const directory = "../testdata/maps/"
	expected := must(archive.Read(bytes.NewReader(must(os.ReadFile(directory+"features.npz"))), math.MaxInt32, 1, "features"))
	x := fairkl.Matrix[F](archive.Matrix[F](expected, "x", archive.Any, 5))
	for name, drawn := range map[string]*fairkl.FeatureMap[F]{
		"dense":      must(fairkl.NewFourierMap[F](5, 9, 2, 7)),
		"structured": must(fairkl.NewStructuredMap[F](5, 259, 2, 7)),
		"sign":       must(fairkl.NewSignMap[F](5, 9, 7)),
		"nystrom":    must(fairkl.NewNystromMap(fairkl.RBF(2), must(fairkl.SampleLandmarks(x, 4, 7)))),
	} {
		loaded := must(fairkl.LoadFeatureMap[F](bytes.NewReader(must(os.ReadFile(directory + name + ".npz")))))
		want := archive.Matrix[float64](expected, name, x.Rows, archive.Any).Data
		for how, m := range map[string]*fairkl.FeatureMap[F]{"drawn": drawn, "loaded": loaded} {
			if !slices.EqualFunc(must(m.Transform(x)).Data, want, func(got F, want float64) bool {
				return math.Abs(float64(got)-want) <= tolerance[F]()/10
			}) {
				t.Errorf("the %s %s map has changed", how, name)
			}
		}
	}
}

func TestBadMapFiles(t *testing.T) {
	maps := everyMap[float32](3, 10)
	for _, c := range []struct {
		name, want string
		spoil      func(*archive.File)
	}{
		{"dense", "version 2", func(f *archive.File) { f.PutInteger("version", 2) }},
		{"dense", `"phases" has the shape [1]`, func(f *archive.File) { archive.PutVector(f, "phases", []float32{1}) }},
		{"sign", `"weights" has the shape []`, func(f *archive.File) { f.PutNumber("weights", 1) }},
		{"structured", "do not fit 129 inputs", func(f *archive.File) { f.PutInteger("inputs", 129) }},
		{"structured", "1125899906842624 features", func(f *archive.File) { f.PutInteger("count", 1<<50) }},
		{"structured", `"frequencies" has the shape [5]`, func(f *archive.File) { f.PutInteger("count", 11) }},
		{"nystrom", "its kernel cannot be read", func(f *archive.File) { f.PutText("kernel", "RBF(0)") }},
		{"nystrom", `its precision is "half"`, func(f *archive.File) { f.PutText("precision", "half") }},
		{"nystrom", "has no bandwidth", func(f *archive.File) { f.PutText("kernel", "RBFMedian()") }},
		{"nystrom", `"weights" has the shape [10 10]`, func(f *archive.File) { archive.PutMatrix(f, "landmarks", dense.Of(1, 1, []float32{1})) }},
	} {
		var file bytes.Buffer
		f := opened(saved(maps[c.name]))
		c.spoil(f)
		must(0, f.Write(&file))
		if _, err := fairkl.LoadFeatureMap[float32](&file); !errors.Is(err, fairkl.ErrFile) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.name, err, c.want)
		}
	}
}

func TestFeatureMapErrors(t *testing.T) {
	type M = fairkl.FeatureMap[float32]
	x, bad := normal[float32](1, 9, 6), normal[float32](1, 9, 6)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	expect := func(what string, want, got error) {
		t.Helper()
		if !errors.Is(got, want) {
			t.Errorf("%s: got %v, want %v", what, got, want)
		}
	}
	failure := func(_ any, err error) error { return err }
	for name, m := range everyMap[float32](6, 20) {
		for _, value := range []float64{math.NaN(), math.Inf(-1)} {
			bad.Row(8)[5] = float32(value)
			expect(name, fairkl.ErrNotFinite, failure(m.Transform(bad)))
			expect(name, fairkl.ErrNotFinite, failure(m.Transform(batchOf(bad, 8, 1))))
			expect(name, fairkl.ErrNotFinite, failure(fairkl.ApproximateMMD(m, x, bad)))
			expect(name, fairkl.ErrNotFinite, failure(fairkl.ApproximateCKA(m, m, x, bad)))
		}
		expect(name, fairkl.ErrShape, failure(m.Transform(normal[float32](1, 2, 5))))
		expect(name, context.Canceled, failure(m.Transform(x, fairkl.Context(cancelled))))
		expect(name, fairkl.ErrTooLarge, failure(fairkl.ApproximateHSIC(m, m, x, x, fairkl.MemoryLimit(100))))
		expect(name, fairkl.ErrTooFewRows, failure(fairkl.ApproximateMMD(m, x, batchOf(x, 0, 1), fairkl.Debiased())))
		expect(name, fairkl.ErrParameter, failure(fairkl.ApproximateHSIC(m, nil, x, x)))
	}
	picky := must(fairkl.NewNystromMap(fairkl.FuncKernel(func(x, y []float64) float64 { return []float64{1}[int(x[0])/100] }), x))
	bad.Row(8)[0], bad.Row(8)[5] = 100, 0
	expect("a kernel that panics", fairkl.ErrParameter, failure(picky.Transform(bad)))
	expect("a kernel that panics", fairkl.ErrParameter, failure(fairkl.ApproximateMMD(picky, x, bad)))
	expect("saving a function", fairkl.ErrParameter, picky.Save(new(bytes.Buffer)))
	expect("zero map", fairkl.ErrParameter, failure(new(M).Transform(x)))
	expect("zero map", fairkl.ErrParameter, new(M).Save(new(bytes.Buffer)))
	expect("no features", fairkl.ErrParameter, failure(fairkl.NewSignMap[float32](3, 0, 1)))
	expect("tiny sigma", fairkl.ErrOverflow, failure(fairkl.NewStructuredMap[float32](3, 4, 1e-60, 1)))
	expect("huge map", fairkl.ErrTooLarge, failure(fairkl.NewStructuredMap[float32](math.MaxInt, math.MaxInt, 1, 1)))
	expect("few rows", fairkl.ErrTooFewRows, failure(fairkl.SampleLandmarks(x, 10, 1)))
}

func TestServingAllocatesNothing(t *testing.T) {
	if raceDetector {
		t.Skip("the race detector empties pools")
	}
	for name, m := range everyMap[float32](16, 128) {
		if name == "nystrom, product" || name == "nystrom, NTK" {
			continue // these kernels allocate as they are prepared
		}
		for _, rows := range []int{1, 8} {
			x, z := normal[float32](1, rows, 16), normal[float32](1, rows, 128)
			if n := testing.AllocsPerRun(10, func() { must(m.Transform(x, fairkl.Into(z))) }); n != 0 {
				t.Errorf("%s, %d rows: %v allocations", name, rows, n)
			}
		}
	}
}

func batchOf[F fairkl.Float](m fairkl.Matrix[F], first, count int) fairkl.Matrix[F] {
	return fairkl.Matrix[F](dense.Matrix[F](m).View(first, 0, count, m.Cols))
}
