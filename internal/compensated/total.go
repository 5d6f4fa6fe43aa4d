// Package compensated adds float64s with an error that does not grow with their number.
package compensated

// Total is a sum that keeps what rounding drops. With tied data every addition
// rounds the same way, and a plain sum would drift even in float64.
type Total struct{ Rounded, Dropped float64 }

// Add is Knuth's two-sum.
func (t *Total) Add(x float64) {
	sum := t.Rounded + x
	part := sum - t.Rounded
	t.Dropped += (t.Rounded - (sum - part)) + (x - part)
	t.Rounded = sum
}

// Value returns the sum.
func (t Total) Value() float64 { return t.Rounded + t.Dropped }

// run is how many terms are summed plainly before they join a total.
const run = 32

// Sum returns Σ xᵢ.
func Sum(x []float64) float64 {
	var t Total
	for ; len(x) > 0; x = x[min(run, len(x)):] {
		var partial float64
		for _, v := range x[:min(run, len(x))] {
			partial += v
		}
		t.Add(partial)
	}
	return t.Value()
}

// Dot returns Σ xᵢyᵢ.
func Dot(x, y []float64) float64 {
	var t Total
	for from := 0; from < len(x); from += run {
		var partial float64
		for i, v := range x[from:min(from+run, len(x))] {
			partial += v * y[from+i]
		}
		t.Add(partial)
	}
	return t.Value()
}
