package table

import (
	"math"
	"math/bits"
	"strconv"
	"strings"
)

var decimalMarks = map[string]byte{"point": '.', "comma": ','}

// powersOfFive are all that fit in 64 bits.
var powersOfFive = func() (p [28]uint64) {
	p[0] = 1
	for k := 1; k < len(p); k++ {
		p[k] = 5 * p[k-1]
	}
	return p
}()

// parseNumber parses a finite decimal number and returns it correctly rounded,
// with its decimal mark: a point, a comma or 0. It leaves only rare numbers to
// strconv, which would take most of the time of reading a file.
func parseNumber(cell string) (v float64, mark byte, ok bool) {
	start := 0
	if cell != "" && (cell[0] == '-' || cell[0] == '+') {
		start++
	}
	mantissa, end := scanDigits(cell, start, 0)
	digits, places := end-start, 0
	if end < len(cell) && (cell[end] == '.' || cell[end] == ',') {
		mark, start = cell[end], end+1
		mantissa, end = scanDigits(cell, start, mantissa)
		places = end - start
	}
	if digits+places == 0 {
		if size, ok := strings.CutPrefix(cell, "−"); ok { // the minus sign of typesetters and Nordic locales
			return parseNumber("-" + size)
		}
		return 0, 0, false
	}
	if end < len(cell) {
		if cell[end] != 'e' && cell[end] != 'E' {
			return 0, 0, false
		}
		exponent, err := strconv.ParseInt(cell[end+1:], 10, 16)
		if err != nil {
			return 0, 0, false
		}
		places -= int(exponent)
	}
	if mantissa == tooManyDigits || places < 0 || places >= len(powersOfFive) {
		v, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
		return v, mark, err == nil
	}
	if v = shiftDecimal(mantissa, places); cell[0] == '-' {
		v = -v
	}
	return v, mark, true
}

const tooManyDigits = math.MaxUint64

// scanDigits appends to n the digits that start at s[i], and finds their end.
func scanDigits(s string, i int, n uint64) (_ uint64, end int) {
	for ; i < len(s) && s[i]-'0' <= 9; i++ {
		if n < 1e18 {
			n = n*10 + uint64(s[i]-'0')
		} else {
			n = tooManyDigits
		}
	}
	return n, i
}

// shiftDecimal returns n / 10^places = n / 5^places / 2^places, rounded once.
// The quotient has 62 or 63 bits, and its last records any remainder, so
// converting it rounds as the exact value would.
func shiftDecimal(n uint64, places int) float64 {
	if places == 0 {
		return float64(n)
	}
	d := powersOfFive[places]
	nShift, dShift := bits.LeadingZeros64(n), bits.LeadingZeros64(d)
	n, d = n<<nShift, d<<dShift
	quotient, remainder := bits.Div64(n>>2, n<<62, d)
	scale := math.Float64frombits(uint64(1023+dShift-nShift-62-places) << 52)
	return float64(int64(quotient|min(remainder, 1))) * scale
}

// mayGroupThousands reports whether a number's mark could also be a thousands
// separator, as in 1,234 but not in 0,234, 1,23 or 1234,567.
func mayGroupThousands(cell string) bool {
	cell = strings.TrimLeft(cell, "+-−")
	at := strings.IndexAny(cell, ".,")
	return 1 <= at && at <= 3 && len(cell) == at+4 && cell[0] != '0' && !strings.ContainsAny(cell, "eE")
}
