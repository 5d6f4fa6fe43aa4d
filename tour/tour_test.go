package main

import (
	"bytes"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestKernelsHaveTheirOwnScales(t *testing.T) {
	for i, want := range []float64{1, 4, 125} {
		if m := kernels()[i]; math.Abs(slices.Max(m.k.Data)-want) > 1e-9 {
			t.Errorf("%s reaches %g, want %g", m.title, slices.Max(m.k.Data), want)
		}
	}
}

func TestBandwidthGoesFromDiagonalToConstant(t *testing.T) {
	maps := bandwidth()
	if narrow := maps[0].k.At(0, 5); narrow > 0.01 {
		t.Errorf("%s is %g away from the diagonal", maps[0].title, narrow)
	}
	if wide := slices.Min(maps[2].k.Data); wide < 0.9 {
		t.Errorf("%s falls to %g", maps[2].title, wide)
	}
}

func TestCenteredRowsSumToZero(t *testing.T) {
	for _, m := range centering()[1:] {
		for i := range m.k.Rows {
			if sum := floats.Sum(m.k.Row(i)); math.Abs(sum) > 1e-11 {
				t.Errorf("%s: row %d sums to %g", m.title, i, sum)
			}
		}
	}
}

func TestDependentIsAboveIndependent(t *testing.T) {
	samples := dependence()
	independent := samples[0]
	for _, s := range samples[1:] {
		if s.hsic < 10*independent.hsic || s.cka < 10*independent.cka {
			t.Errorf("%s has HSIC %g and CKA %g, against %g and %g", s.title, s.hsic, s.cka, independent.hsic, independent.cka)
		}
	}
}

func TestOnlyBiasedCKARises(t *testing.T) {
	curves := debiasing().curves
	if biased := curves[0].y; !slices.IsSorted(biased) || biased[0] > 0.15 || slices.Max(biased) < 0.9 {
		t.Errorf("biased CKA is %.3f, want a rise from near 0 to near 1", biased)
	}
	if debiased := curves[1].y; floats.Norm(debiased, math.Inf(1)) > 0.1 {
		t.Errorf("debiased CKA is %.3f, want near 0", debiased)
	}
}

func TestMMDGrowsWithTheShift(t *testing.T) {
	curves := shift().curves
	if measured, exact := curves[0].y, curves[1].y; !slices.IsSorted(measured) || !floats.EqualApprox(measured, exact, 0.1) {
		t.Errorf("MMD² is %.3f, want a rise like %.3f", measured, exact)
	}
}

func TestFourierErrorFallsAsTheRootOfD(t *testing.T) {
	c := fourier()
	for i, count := range c.x {
		if scaled := c.curves[0].y[i] * math.Sqrt(count); math.Abs(scaled-1) > 0.2 {
			t.Errorf("at D = %g the error is %.2f/√D", count, scaled)
		}
	}
}

func TestWritesThePicturesOfTheManual(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	if err := writePictures(dir); err != nil {
		t.Fatal(err)
	}
	pictures := must(os.ReadDir("../docs/tour"))
	if written := must(os.ReadDir(dir)); len(written) != len(pictures) {
		t.Fatalf("wrote %v, want %v", written, pictures)
	}
	for _, p := range pictures {
		if _, err := png.Decode(bytes.NewReader(must(os.ReadFile(filepath.Join(dir, p.Name()))))); err != nil {
			t.Errorf("%s: %v", p.Name(), err)
		}
	}
}
