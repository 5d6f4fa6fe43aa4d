package main

import (
	"path/filepath"
	"testing"
)

func TestRaisingMuLowersCKAAtACostInError(t *testing.T) {
	curves, err := writePicture("../../testdata/diabetes.csv", filepath.Join(t.TempDir(), "fairness.png"))
	if err != nil {
		t.Fatal(err)
	}
	for i, name := range [2]string{"training", "held-out"} {
		curve := curves[i]
		t.Logf("%s: %.3f", name, curve)
		for j, at := range curve[1:] {
			if at.cka >= curve[j].cka {
				t.Errorf("%s CKA does not fall at μ = %g", name, mus[j+1])
			}
		}
		if plain, fair := curve[0], curve[len(curve)-1]; fair.cka > plain.cka/3 || fair.rootMeanSquare <= plain.rootMeanSquare {
			t.Errorf("%s rows go from %v to %v", name, plain, fair)
		}
	}
}
