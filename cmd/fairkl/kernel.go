package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/fairkl/fairkl-go/fairkl"
)

// kernelOfFlag names the kernel that each flag is a parameter of.
var kernelOfFlag = map[string]string{"sigma": "rbf", "sigma-y": "rbf", "degree": "poly", "coef0": "poly"}

type kernelFlags struct {
	name   string
	sigma  bandwidth
	degree int
	coef0  float64
}

func (k *kernelFlags) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&k.name, "kernel", "rbf", "the kernel: `rbf|linear|poly`")
	flags.IntVar(&k.degree, "degree", 3, "the `N` of the poly kernel, (x·y + C)^N")
	flags.Float64Var(&k.coef0, "coef0", 1, "the `C` of the poly kernel")
	k.addSigmaFlag(flags)
}

func (k *kernelFlags) addSigmaFlag(flags *pflag.FlagSet) {
	flags.Var(&k.sigma, "sigma", "the `S` of the rbf kernel, exp(-|x-y|²/2S²): a number, or median")
}

func (k *kernelFlags) check(flags *pflag.FlagSet) (err error) {
	if k.name != "rbf" && k.name != "linear" && k.name != "poly" {
		return fmt.Errorf("--kernel is rbf, linear or poly, not %q", k.name)
	}
	flags.Visit(func(f *pflag.Flag) {
		if owner, ok := kernelOfFlag[f.Name]; ok && owner != k.name {
			err = fmt.Errorf("--%s is for --kernel %s, but the kernel is %s", f.Name, owner, k.name)
		}
	})
	return err
}

// chooseKernel returns the kernel for one sample, or for two that are pooled, and reports it.
func chooseKernel[F fairkl.Float](j *job, samples ...fairkl.Matrix[F]) (fairkl.Kernel, error) {
	k, used := j.kernel, &j.report.kernelUsed
	switch used.Kernel = k.name; k.name {
	case "linear":
		return fairkl.Linear(), nil
	case "poly":
		used.Degree, used.Coef0 = &k.degree, &k.coef0
		return fairkl.Polynomial(k.degree, k.coef0), nil
	}
	var err error
	used.Sigma, used.SigmaFrom, err = chooseSigma(j, k.sigma, samples...)
	return fairkl.RBF(used.Sigma), err
}

// chooseSigma returns the number that b stands for, and where that is from.
func chooseSigma[F fairkl.Float](j *job, b bandwidth, samples ...fairkl.Matrix[F]) (sigma float64, from string, err error) {
	if b != median {
		return float64(b), "given", nil
	}
	if len(samples) == 1 {
		sigma, err = fairkl.MedianBandwidth(samples[0], j.options("median")...)
	} else {
		sigma, err = fairkl.PooledMedianBandwidth(samples[0], samples[1], j.options("median")...)
	}
	return sigma, "median", err
}

// A bandwidth is the value of a flag: a positive number, or median.
type bandwidth float64

const median bandwidth = 0

func (b *bandwidth) Set(text string) error {
	if text == "median" {
		*b = median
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
	if *b == median {
		return "median"
	}
	return fmt.Sprint(float64(*b))
}

func (*bandwidth) Type() string { return "bandwidth" }
