package table

import (
	"encoding/csv"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// babble joins up to most random pieces.
func babble(rng *rand.Rand, most int, pieces ...string) string {
	var s strings.Builder
	for range rng.IntN(most + 1) {
		s.WriteString(pieces[rng.IntN(len(pieces))])
	}
	return s.String()
}

var decimal = regexp.MustCompile(`^[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?$`)

func checkNumber(t *testing.T, cell string) {
	want, err := strconv.ParseFloat(strings.NewReplacer(",", ".", "−", "-").Replace(cell), 64)
	got, _, ok := parseNumber(cell)
	if !ok && want == 0 && strings.ContainsAny(cell, "eE") {
		return // an exponent beyond 16 bits need not be read
	}
	if ok != (err == nil && decimal.MatchString(cell)) || ok && math.Float64bits(got) != math.Float64bits(want) {
		t.Errorf("%q: got %v, %t; strconv gives %v, %v", cell, got, ok, want, err)
	}
}

func FuzzNumber(f *testing.F) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		f.Add(babble(rng, 6, "0", "1", "97", "123456789", ".", ",", "-", "−", "+", "e", "_", "x", "inf"))
	}
	f.Fuzz(checkNumber)
}

func TestNumbersAreCorrectlyRounded(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 50_000 {
		v := rng.NormFloat64() * math.Pow10(rng.IntN(40)-20)
		checkNumber(t, strconv.FormatFloat(v, "efg"[rng.IntN(3)], rng.IntN(22)-1, 64))
		// Doubles are whole numbers here, so these lie on and beside a tie.
		checkNumber(t, strconv.FormatUint(1<<52+rng.Uint64N(1<<52), 10)+[]string{".5", ".499", ".501"}[rng.IntN(3)])
	}
}

func TestScannerReadsWhatCSVWrites(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for range 2000 {
		records := make([][]string, 3)
		for i := range records {
			for range 3 {
				records[i] = append(records[i], strings.TrimSpace(babble(rng, 5, "a", "é", " ", `"`, ";", ",", "\n")))
			}
			records[i] = append(records[i], "end")
		}
		var text strings.Builder
		w := csv.NewWriter(&text)
		w.Comma = ';'
		must(0, w.WriteAll(records))
		s := scanner{rest: text.String(), delimiter: ';'}
		for _, want := range records {
			if !s.next() || !slices.Equal(s.cells, want) {
				t.Fatalf("%q: got %q, %v; want %q", &text, s.cells, s.err, want)
			}
		}
	}
}

// FuzzRead checks that any input gives an error or rows of finite numbers.
func FuzzRead(f *testing.F) {
	rng := rand.New(rand.NewPCG(7, 8))
	for range 2000 {
		f.Add(babble(rng, 12, "a,b\n", "1,2\n", "x,3\n", "1;2,5\n", "1", "x", "NA", ",", ";", "\t", " ", "\n", "\r", `"`, ".", "\xff"),
			babble(rng, 2, "a", "1", "2", "-", ",", `"`), rng.IntN(2) == 0)
	}
	f.Fuzz(func(t *testing.T, content, spec string, drop bool) {
		table, err := Open("-", strings.NewReader(content), Options{DropMissing: drop})
		if err != nil {
			return
		}
		d, err := Read[float64](table, spec)
		if got := show(d.X); err == nil && (d.X.Rows*d.X.Cols == 0 || strings.ContainsAny(got, "NI")) {
			t.Errorf("got %s", got)
		}
	})
}
