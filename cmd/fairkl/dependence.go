package main

import (
	"github.com/spf13/cobra"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/table"
)

const pairingHelp = `

Rows are paired. With one file, --x and --y choose its columns, and a side that
is left out gets all the others. With two files, x is from X and y from Y.

Each side has its own median bandwidth. --sigma sets that of both sides, unless
--sigma-y gives y another.`

func hsicCommand() *cobra.Command {
	return dependenceCommand(&cobra.Command{
		Use:   "hsic X [Y]",
		Short: "Measure how much x and y depend on each other",
		Long:  "Print the Hilbert-Schmidt independence criterion of x and y, which tends to 0 if\nthey are independent." + pairingHelp,
		Example: `  fairkl hsic testdata/diabetes.csv --x progression --y age,sex --standardize
  fairkl hsic testdata/diabetes.csv --x progression --y sex --permutations 999 --plot null.png
  fairkl hsic scores.npy groups.npy --sigma 0.5 --sigma-y median --debiased`,
	}, fairkl.HSIC[float32], fairkl.HSIC[float64])
}

func ckaCommand() *cobra.Command {
	return dependenceCommand(&cobra.Command{
		Use:   "cka X [Y]",
		Short: "Measure dependence or similarity on a scale of 0 to 1",
		Long:  "Print the centered kernel alignment of x and y: HSIC, scaled so that a sample\nhas 1 with itself." + pairingHelp,
		Example: `  fairkl cka testdata/diabetes.csv --x bmi,bp,s5 --y progression
  fairkl cka layers.npz:fc1 layers.npz:fc2 --kernel linear --debiased`,
	}, fairkl.CKA[float32], fairkl.CKA[float64])
}

// A dependence is HSIC or CKA.
type dependence[F fairkl.Float] func(kx, ky fairkl.Kernel, x, y fairkl.Matrix[F], opts ...fairkl.Option) (float64, error)

type dependenceJob struct {
	job
	yColumns string
	sigmaY   bandwidth
}

func dependenceCommand(cmd *cobra.Command, single dependence[float32], double dependence[float64]) *cobra.Command {
	j, flags := new(dependenceJob), cmd.Flags()
	j.addColumnsFlag(flags, "of x")
	flags.StringVar(&j.yColumns, "y", "", "the `COLS` of y")
	j.kernel.addFlags(flags)
	flags.Var(&j.sigmaY, "sigma-y", "the `S` for y: a number, or median (default: as --sigma)")
	flags.Lookup("sigma-y").DefValue = ""
	j.asStatistic(cmd)
	flags.BoolVar(&j.test.gamma, "gamma-test", false, "add an approximate p-value, without permutations")
	cmd.PreRun = func(*cobra.Command, []string) {
		if !flags.Changed("sigma-y") {
			j.sigmaY = j.kernel.sigma
		}
	}
	return j.define(cmd, func() error { return measureDependence(j, single) }, func() error { return measureDependence(j, double) })
}

func measureDependence[F fairkl.Float](j *dependenceJob, statistic dependence[F]) error {
	xFile, yFile := j.sides()
	d, err := table.ReadPaired[F](xFile, j.xColumns, yFile, j.yColumns)
	if err != nil {
		return err
	}
	r := &j.report
	describe(&j.job, d, j.yColumns)
	if xFile == yFile {
		r.X.others, r.Y.others = true, true
	}
	x, y := fairkl.Matrix[F](d.X), fairkl.Matrix[F](d.Y)
	if j.standardize {
		standardize(x)
		standardize(y)
	}

	kx, err := chooseKernel(&j.job, x)
	if err != nil {
		return err
	}
	ky := kx
	if j.kernel.hasBandwidth() {
		if r.SigmaY, r.SigmaYFrom, err = chooseSigma(&j.job, j.sigmaY, y); err != nil {
			return err
		}
		ky = radialKernels[j.kernel.name].given(r.SigmaY)
	}
	tested := j.test.permutations > 0 || j.test.gamma
	if !tested || r.Statistic == "cka" {
		if r.Value, err = statistic(kx, ky, x, y, j.options(r.Statistic)...); err != nil || !tested {
			return err
		}
	}
	return testDependence(&j.job, kx, ky, x, y)
}

// testDependence tests by HSIC. Permuting leaves the divisor of CKA as it is, so that has the same p-value.
func testDependence[F fairkl.Float](j *job, kx, ky fairkl.Kernel, x, y fairkl.Matrix[F]) (err error) {
	var result fairkl.TestResult
	if j.test.gamma {
		result, err = fairkl.HSICGammaTest(kx, ky, x, y, j.options("test")...)
	} else {
		result, err = fairkl.HSICTest(kx, ky, x, y, j.test.permutations, j.test.seed, j.options("permutations")...)
	}
	r, drawn := &j.report, "hsic"
	if r.Statistic == "hsic" {
		r.Value = result.Statistic
	} else if result.Statistic != 0 {
		for i, hsic := range result.Null {
			result.Null[i] = hsic / result.Statistic * r.Value
		}
		result.Statistic, drawn = r.Value, "cka"
	}
	j.noteTest(drawn, result)
	return err
}
