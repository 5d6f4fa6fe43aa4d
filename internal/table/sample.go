package table

import "slices"

// sampleSize is the number of records that decide a file's layout.
const sampleSize = 100

// A sample is the first records of a text, each as the scanner that has just read it.
type sample []scanner

func takeSample(text string, delimiter byte) (sample, error) {
	var records sample
	s := scanner{rest: text, delimiter: delimiter}
	for len(records) < sampleSize && s.next() {
		if delimiter == ' ' {
			s.cells = s.cells[:max(1, usedWidth(s.cells))]
		}
		records = append(records, s)
		s.cells = nil
	}
	return records, s.err
}

// chooseDelimiter returns the delimiter that splits the most records alike
// and, among equals, uncovers the most numbers.
func chooseDelimiter(text string) byte {
	best, bestScore := byte(0), []int{0}
	for _, delimiter := range []byte("\t;,|") {
		records, _ := takeSample(text, delimiter) // quotes may not pair up under the wrong delimiter
		regular := records.regular()
		if score := []int{len(regular), regular.count(number)}; len(regular) > 0 && len(regular[0].cells) > 1 && slices.Compare(score, bestScore) > 0 {
			best, bestScore = delimiter, score
		}
	}
	if best != 0 {
		return best
	}
	// Spaces also occur within cells, so they delimit only rows of several numbers.
	records, _ := takeSample(text, ' ')
	if regular := records.regular(); regular.count(number) > len(regular) {
		return ' '
	}
	return '\t' // one column, in which a comma may be a decimal mark
}

// regular returns the records with the commonest number of cells. Titles come
// first, so a tie goes to the later records.
func (s sample) regular() sample {
	counts, commonest := map[int]int{}, 0
	for _, r := range s {
		if counts[len(r.cells)]++; counts[len(r.cells)] >= counts[commonest] {
			commonest = len(r.cells)
		}
	}
	return slices.DeleteFunc(slices.Clone(s), func(r scanner) bool { return len(r.cells) != commonest })
}

// width returns the number of columns, less any empty ones at the end.
func (s sample) width() (n int) {
	for _, r := range s {
		n = max(n, usedWidth(r.cells), 1)
	}
	return n
}

func (s sample) count(k kind) (n int) {
	for _, r := range s {
		for _, cell := range r.cells {
			if kindOf(cell) == k {
				n++
			}
		}
	}
	return n
}

// inColumn counts the cells of column j that match.
func (s sample) inColumn(j int, match func(cell string) bool) (n int) {
	for _, r := range s {
		if j < len(r.cells) && match(r.cells[j]) {
			n++
		}
	}
	return n
}

// decimalMark returns the mark that the file uses, or 0 if that is unclear.
func (s sample) decimalMark(delimiter byte) byte {
	var proven [256]bool
	for _, r := range s {
		for _, cell := range r.cells {
			if _, mark, ok := parseNumber(cell); ok && !mayGroupThousands(cell) {
				proven[mark] = true
			}
		}
	}
	switch {
	case proven[','] && !proven['.']:
		return ','
	case proven['.'] || delimiter != ';': // semicolons come from where 1.234 is a thousand
		return '.'
	}
	return 0
}
