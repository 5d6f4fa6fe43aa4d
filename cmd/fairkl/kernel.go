package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/median"
)

// radialKernel is a kernel with a bandwidth.
type radialKernel struct {
	given  func(sigma float64) fairkl.Kernel
	median fairkl.Kernel
}

func matern(nu float64) radialKernel {
	return radialKernel{func(sigma float64) fairkl.Kernel { return fairkl.Matern(nu, sigma) }, fairkl.MaternMedian(nu)}
}

var radialKernels = map[string]radialKernel{
	"rbf":       {fairkl.RBF, fairkl.RBFMedian()},
	"laplacian": {fairkl.Laplacian, fairkl.LaplacianMedian()},
	"matern12":  matern(0.5),
	"matern32":  matern(1.5),
	"matern52":  matern(2.5),
}

var otherKernels = map[string]func(kernelFlags) fairkl.Kernel{
	"linear":  func(kernelFlags) fairkl.Kernel { return fairkl.Linear() },
	"poly":    func(k kernelFlags) fairkl.Kernel { return fairkl.Polynomial(k.degree, k.coef0) },
	"cosine":  func(kernelFlags) fairkl.Kernel { return fairkl.Cosine() },
	"delta":   func(kernelFlags) fairkl.Kernel { return fairkl.Delta() },
	"arcsine": func(kernelFlags) fairkl.Kernel { return fairkl.Arcsine() },
	"ntk":     func(k kernelFlags) fairkl.Kernel { return fairkl.NTK(k.depth) },
}

const kernelNames = "rbf, linear or poly; laplacian, matern12, matern32 or matern52; or cosine, delta, arcsine or ntk"

// kernelOfFlag names the kernel that each flag is a parameter of.
var kernelOfFlag = map[string]string{"sigma": "rbf", "sigma-y": "rbf", "degree": "poly", "coef0": "poly", "depth": "ntk"}

type kernelFlags struct {
	name          string
	sigma         bandwidth
	degree, depth int
	coef0         float64
}

func (k *kernelFlags) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&k.name, "kernel", "rbf", "the kernel's `NAME`: "+kernelNames)
	flags.IntVar(&k.degree, "degree", 3, "the `N` of the poly kernel, (x·y + C)^N")
	flags.Float64Var(&k.coef0, "coef0", 1, "the `C` of the poly kernel")
	flags.IntVar(&k.depth, "depth", 1, "the `N` hidden layers of the ntk kernel")
	k.addSigmaFlag(flags)
}

func (k *kernelFlags) addSigmaFlag(flags *pflag.FlagSet) {
	flags.Var(&k.sigma, "sigma", "the `S` of the rbf kernel, exp(-|x-y|²/2S²), or of laplacian or matern: a number, or median")
}

func (k *kernelFlags) hasBandwidth() bool { return radialKernels[k.name].given != nil }

func (k *kernelFlags) check(flags *pflag.FlagSet) (err error) {
	if !k.hasBandwidth() && otherKernels[k.name] == nil {
		return fmt.Errorf("--kernel is %s; not %q", kernelNames, k.name)
	}
	flags.Visit(func(f *pflag.Flag) {
		owner, ok := kernelOfFlag[f.Name]
		if isBandwidth := owner == "rbf"; ok && owner != k.name && !(isBandwidth && k.hasBandwidth()) {
			err = fmt.Errorf("--%s is for --kernel %s, but the kernel is %s", f.Name, owner, k.name)
			if isBandwidth {
				err = fmt.Errorf("--%s is a bandwidth, which --kernel %s does not have", f.Name, k.name)
			}
		}
	})
	return err
}

// chooseKernel returns the kernel for one sample, or for two that are pooled, and reports it.
func chooseKernel[F fairkl.Float](j *job, samples ...fairkl.Matrix[F]) (_ fairkl.Kernel, err error) {
	k, used := j.kernel, &j.report.kernelUsed
	if used.Kernel = k.name; k.name == "poly" {
		used.Degree, used.Coef0 = &k.degree, &k.coef0
	}
	if !k.hasBandwidth() {
		return otherKernels[k.name](k), nil
	}
	used.Sigma, used.SigmaFrom, err = chooseSigma(j, k.sigma, samples...)
	return radialKernels[k.name].given(used.Sigma), err
}

// chooseSigma returns the number that b stands for, and where that is from.
func chooseSigma[F fairkl.Float](j *job, b bandwidth, samples ...fairkl.Matrix[F]) (sigma float64, from string, err error) {
	switch {
	case b != byMedian:
		return float64(b), "given", nil
	case j.kernel.name == "laplacian":
		sigma, err = absoluteMedian(j, samples)
	case len(samples) == 1:
		sigma, err = fairkl.MedianBandwidth(samples[0], j.options("median")...)
	default:
		sigma, err = fairkl.PooledMedianBandwidth(samples[0], samples[1], j.options("median")...)
	}
	return sigma, "median", err
}

// absoluteMedian is the bandwidth of fairkl.LaplacianMedian, as a number to report.
func absoluteMedian[F fairkl.Float](j *job, samples []fairkl.Matrix[F]) (sigma float64, err error) {
	var pooled []dense.Matrix[F]
	for _, sample := range samples {
		pooled = append(pooled, dense.Matrix[F](sample))
	}
	err = within[F](j, "median", func(c engine.Call) (err error) {
		sigma, err = median.Distance(c, median.Absolute, pooled...)
		return err
	})
	return sigma, err
}

// A bandwidth is the value of a flag: a positive number, or median.
type bandwidth float64

const byMedian bandwidth = 0

func (b *bandwidth) Set(text string) error {
	if text == "median" {
		*b = byMedian
		return nil
	}
	sigma, err := strconv.ParseFloat(text, 64)
	if err != nil || !(0 < sigma && sigma <= math.MaxFloat64) {
		return errors.New("give a positive number, or median")
	}
	*b = bandwidth(sigma)
	return nil
}

func (b *bandwidth) String() string {
	if *b == byMedian {
		return "median"
	}
	return fmt.Sprint(float64(*b))
}

func (*bandwidth) Type() string { return "bandwidth" }
