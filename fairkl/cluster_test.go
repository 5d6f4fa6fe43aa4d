package fairkl_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/cluster"
	"github.com/fairkl/fairkl-go/internal/median"
)

func rowsAt[F fairkl.Float](m fairkl.Matrix[F], rows []int) fairkl.Matrix[F] {
	var data []F
	for _, i := range rows {
		data = append(data, m.Row(i)...)
	}
	return fairkl.FromSlice(len(rows), m.Cols, data)
}

func cutAt[F fairkl.Float](x, y fairkl.Matrix[F], edges ...int) (blocks []cluster.Block[F]) {
	for k, first := range edges[:len(edges)-1] {
		block := cluster.Block[F]{First: first, X: x, Y: y}
		block.X.Data, block.Y.Data = x.Data[first*x.Stride:], y.Data[first*y.Stride:]
		block.X.Rows, block.Y.Rows = edges[k+1]-first, edges[k+1]-first
		blocks = append(blocks, block)
	}
	return blocks
}

func fileOf(save func(io.Writer) error) io.Reader {
	var file bytes.Buffer
	return must(&file, save(&file))
}

// runPlan sends the plan and all sums through their files, and counts the passes.
func runPlan[F fairkl.Float](plan *cluster.Plan[F], blocks []cluster.Block[F]) (value float64, passes int) {
	for ; plan != nil; passes++ {
		plan = must(cluster.LoadPlan[F](fileOf(plan.Save)))
		var total cluster.Sums
		for i, a := range blocks {
			for _, b := range blocks[:i+1] {
				must(0, total.Merge(must(cluster.LoadSums(fileOf(must(plan.Sum(a, b)).Save)))))
			}
		}
		var err error
		value, plan, err = plan.Finish(&total)
		must(0, err)
	}
	return value, passes
}

func TestBlocksKeepTheContract(t *testing.T) {
	inBothPrecisions(t, inBlocks[float32], inBlocks[float64])
}

func inBlocks[F fairkl.Float](t *testing.T) {
	const n, split = 230, 101
	z := normal[F](1, n, 6)
	y, mostPasses := noisyCopy(z, 2), 0
	for _, c := range []struct {
		k     referenceKernel
		entry func(i, j int) float64
	}{
		{referenceRBF(2), z.At},
		{referenceRBF(1e7), z.At},
		{referenceRBF(1), func(i, j int) float64 { return z.At(i, j)/100 + float64(i/split*9) }},
		{referenceRBF(1), func(i, _ int) float64 { return float64(i % 100 / 99) }},
		{referencePolynomial(1, 0, 3), func(i, j int) float64 { return z.At(i, j) + 1e4 }},
		{referencePolynomial(3, 1, 1), func(i, j int) float64 { return z.At(i, j) * 1e5 }},
	} {
		x, ky := generate[F](n, z.Cols, c.entry), referenceRBF(1)
		blocks, k := cutAt(x, y, 0, 1, split, 197, n), c.k.shifted(tableOf(x))
		for _, debiased := range []bool{false, true} {
			want, scale := referenceHSIC(k, ky.shifted(tableOf(y)), debiased)
			got, passes := runPlan(must(cluster.PlanHSIC(c.k.Kernel, ky.Kernel, n, x, y, debiasedIf(debiased))), blocks)
			near[F](t, fmt.Sprint("HSIC of ", c.k), got, want, scale)
			got, _ = runPlan(must(cluster.PlanCKA(c.k.Kernel, ky.Kernel, n, x, y, debiasedIf(debiased))), blocks)
			near[F](t, fmt.Sprint("CKA of ", c.k), got, want/scale, 1)
			want, scale = referenceMMD(k, split, debiased)
			got, _ = runPlan(must(cluster.PlanMMD(c.k.Kernel, split, n-split, x, debiasedIf(debiased))), blocks)
			near[F](t, fmt.Sprint("MMD of ", c.k), got, want, scale)
			mostPasses = max(mostPasses, passes)
		}
	}
	if tolerance[F]() == 1e-5 && mostPasses < 2 {
		t.Error("no case took a second pass")
	}
}

func TestBlocksTakeTheSameMedian(t *testing.T) {
	const n = 2100
	x, k := normal[float64](1, n, 3), fairkl.Sum(fairkl.RBFMedian(), fairkl.LaplacianMedian())
	blocks := cutAt(x, x, 0, 900, n)
	got, _ := runPlan(must(cluster.PlanMMD(k, 900, n-900, rowsAt(x, median.Rows(n)))), blocks)
	near[float64](t, "MMD", got, must(fairkl.MMD(k, blocks[0].X, blocks[1].X)), 0.1)
}

func TestBlocksScaleKernelsIntoRange(t *testing.T) {
	const n = 90
	z := normal[float64](1, n, 3)
	y, ky := noisyCopy(z, 2), fairkl.RBF(1)
	for _, c := range []struct {
		k     fairkl.Kernel
		scale float64
	}{
		{fairkl.RBF(1e-3), 1}, {fairkl.RBF(1e200), 1}, {fairkl.RBF(1), 1e-170}, {fairkl.Linear(), 1e-170},
		{fairkl.Polynomial(3, 1), 1e150}, {fairkl.Scaled(1e-200, fairkl.Laplacian(2)), 1},
	} {
		x := fairkl.FromSlice(n, z.Cols, floats.ScaleTo(make([]float64, len(z.Data)), c.scale, z.Data))
		clear(x.Row(0)) // a block of zeros says nothing of the scale
		got, _ := runPlan(must(cluster.PlanCKA(c.k, ky, n, x, y, fairkl.Debiased())), cutAt(x, y, 0, 1, 40, n))
		near[float64](t, fmt.Sprint("CKA of ", c.k), got, must(fairkl.CKA(c.k, ky, x, y, fairkl.Debiased())), 1)
	}
}

func TestBlocksRefuseMistakes(t *testing.T) {
	x, k := normal[float64](1, 10, 2), fairkl.RBF(1)
	plan, blocks := must(cluster.PlanHSIC(k, k, 10, x, x)), cutAt(x, x, 0, 4, 10)
	straddling := cutAt(x, x, 0, 6, 10)[0]
	broken := blocks[1]
	broken.Y = fairkl.FromSlice(6, 2, slices.Repeat([]float64{math.Inf(1)}, 12))
	second := func(_ any, err error) error { return err }
	_, _, incomplete := plan.Finish(must(plan.Sum(blocks[0], blocks[1])))
	for i, c := range []struct{ got, want error }{
		{incomplete, fairkl.ErrShape},
		{second(plan.Sum(straddling, blocks[1])), fairkl.ErrShape},
		{second(plan.Sum(blocks[0], broken)), fairkl.ErrNotFinite},
		{second(must(cluster.PlanMMD(k, 4, 6, x)).Sum(straddling, straddling)), fairkl.ErrShape},
		{must(plan.Sum(blocks[0], blocks[0])).Merge(must(plan.Sum(straddling, straddling))), fairkl.ErrShape},
		{second(cluster.PlanHSIC(k, k, 11, x, x)), fairkl.ErrShape},
		{second(cluster.PlanMMD(k, 1, 9, x, fairkl.Debiased())), fairkl.ErrTooFewRows},
		{second(cluster.LoadSums(fileOf(plan.Save))), fairkl.ErrFile},
	} {
		if !errors.Is(c.got, c.want) {
			t.Errorf("case %d gives %v, want %v", i, c.got, c.want)
		}
	}
}
