package statistic

// total is a sum that keeps what rounding drops. With tied data every addition
// rounds the same way, and a plain sum would drift even in float64.
type total struct{ sum, dropped float64 }

// add is Knuth's two-sum.
func (t *total) add(x float64) {
	sum := t.sum + x
	part := sum - t.sum
	t.dropped += (t.sum - (sum - part)) + (x - part)
	t.sum = sum
}

func (t total) value() float64 { return t.sum + t.dropped }

// run is how many terms are summed plainly before they join a total.
const run = 32

func sum(x []float64) float64 {
	var t total
	for ; len(x) > 0; x = x[min(run, len(x)):] {
		var partial float64
		for _, v := range x[:min(run, len(x))] {
			partial += v
		}
		t.add(partial)
	}
	return t.value()
}

func dot(x, y []float64) float64 {
	var t total
	for from := 0; from < len(x); from += run {
		var partial float64
		for i, v := range x[from:min(from+run, len(x))] {
			partial += v * y[from+i]
		}
		t.add(partial)
	}
	return t.value()
}
