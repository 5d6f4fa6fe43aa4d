package main

import (
	"bytes"
	"encoding/xml"
	"image/png"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
)

// svgText returns the pieces of text in an SVG file, which must be well formed.
func svgText(t *testing.T, name string) (texts []string) {
	for decoder := xml.NewDecoder(bytes.NewReader(must(os.ReadFile(name)))); ; {
		switch token, err := decoder.Token(); token := token.(type) {
		case xml.CharData:
			texts = append(texts, string(token))
		case nil:
			if err != io.EOF {
				t.Fatalf("%s: %v", name, err)
			}
			return texts
		}
	}
}

func TestPicturesSayWhatTheyShow(t *testing.T) {
	workIn(t, map[string]string{
		"net.npz": archived("<script>a&b</script>", early, "$\\frac$\x1b\n\xff", late), "one.npy": encoded(1, 1.0),
		"flat.npy": encoded(1, 1.0, 1, 1), "huge.npy": encoded(1, 1e153, -3e153, 2e153), "tiny.npy": encoded(1, 1e-150, 3e-150),
	})
	for line, wanted := range map[string][]string{
		"compare net.npz":   {"<script>a&b</script>", "$\\frac$??\ufffd", "1.00", "CKA, linear kernel"},
		"gram diabetes.csv": {"row of diabetes.csv", "400"},
		"cka diabetes.csv --x bmi,bp,s5 --y progression --permutations 19": {"p = 0.05, from 19 permutations", "observed, 0.1833"},

		"gram one.npy --center":                  {"1"},
		"gram huge.npy --kernel linear":          {"5e+306", "-5e+306"},
		"gram tiny.npy --kernel linear":          {"8e-300"},
		"mmd flat.npy flat.npy --permutations 1": {"p = 1, from 1 permutations", "observed, 0"},
	} {
		succeed(t, line+" --plot p.svg", "")
		if svg := string(must(os.ReadFile("p.svg"))); !strings.Contains(svg, ",sans-serif;") || strings.Count(svg, `<image preserveAspectRatio="none"`) != strings.Count(svg, "base64") ||
			strings.Count(svg, "base64") != strings.Count(svg, "data:image/png;") {
			t.Errorf("%s: the SVG has no font to fall back on, or an image of the wrong type or shape", line)
		}
		texts := svgText(t, "p.svg")
		for _, want := range wanted {
			if !slices.Contains(texts, want) {
				t.Errorf("%s: no %q among %q", line, want, texts)
			}
		}
	}
}

func TestHeatMapHasTheFirstRowOnTop(t *testing.T) {
	workIn(t, map[string]string{"x.npy": encoded(1, 1.0, 0)})
	succeed(t, "gram x.npy --kernel linear --plot k.PNG -o k.npy", "")
	expectNear(t, "the matrix", load[float64](t, "k.npy").Data, 1, 0, 0, 0)
	drawn := must(png.Decode(bytes.NewReader(must(os.ReadFile("k.PNG")))))
	for quarter, want := range []bool{true, false, false, false} {
		size := drawn.Bounds().Size()
		if _, green, _, _ := drawn.At(size.X*(1+quarter%2)/3, size.Y*(1+quarter/2)/3).RGBA(); green > 1<<15 != want {
			t.Errorf("quarter %d has green %d", quarter, green)
		}
	}
}
