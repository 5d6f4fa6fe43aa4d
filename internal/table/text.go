package table

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/memory"
)

// maxTextBytes bounds delimited text, which is held in memory beside its numbers.
func maxTextBytes() int64 { return int64(min(memory.Limit()/2, 16<<30, math.MaxInt/4)) }

// text is the data rows of a delimited file.
type text struct {
	rows    scanner // at the first one
	width   int
	padded  int  // width, with the columns at the end that start out empty
	skip    int  // leading columns that are pandas' index
	decimal byte // the file's decimal mark, or 0 if unclear
}

func openText(src source, opts Options) (*text, columns, error) {
	content, err := readText(src)
	if err != nil {
		return nil, columns{}, err
	}
	delimiter := chooseDelimiter(content)
	records, err := takeSample(content, delimiter)
	if err != nil || len(records) == 0 {
		return nil, columns{}, cmp.Or(err, errors.New("the file is empty"))
	}
	regular := records.regular()
	t := &text{rows: scanner{rest: content, delimiter: delimiter}, width: regular.width(), padded: len(regular[0].cells)}
	first, hasHeader, err := findTable(records, t.width, opts.Header)
	if err != nil {
		return nil, columns{}, err
	}
	cols := columns{count: t.width}
	if hasHeader {
		if err := t.checkWidth(&records[first]); err != nil {
			return nil, columns{}, err
		}
		names := slices.Clone(records[first].cells[:t.width])
		names[0] = strings.TrimPrefix(names[0], "# ") // as numpy.savetxt writes a header
		for t.skip < t.width-1 && isIndex(names[t.skip]) {
			t.skip++
		}
		for j := range names {
			names[j] = strings.Clone(names[j]) // so that the text can be freed
		}
		cols = namedColumns(names[t.skip:])
		first++
	}
	if first > 0 {
		t.rows = records[first-1]
	}
	t.decimal = cmp.Or(decimalMarks[opts.Decimal], records[first:].decimalMark(delimiter))
	return t, cols, nil
}

func readText(src source) (string, error) {
	limit := maxTextBytes()
	errTooLong := fmt.Errorf("the text is longer than the limit here of %.3g GB; save it as .npy", float64(limit)/1e9)
	if src.size > limit {
		return "", errTooLong
	}
	decoded := bufio.NewReader(transform.NewReader(src, unicode.BOMOverride(transform.Nop)))
	// Peek fails on a short file, and the copy repeats any other error.
	if head, _ := decoded.Peek(1024); bytes.Count(head, []byte{0}) > 2 { // a stray one may be in a cell
		return "", errors.New("the file is not delimited text, .npy or .npz")
	}
	var content strings.Builder
	content.Grow(int(src.size))
	switch n, err := io.Copy(&content, io.LimitReader(decoded, limit+1)); {
	case err != nil:
		return "", err
	case n > limit:
		return "", errTooLong
	}
	return content.String(), nil
}

// checkWidth refuses a ragged row, whose cells may have slid into the wrong columns.
func (t *text) checkWidth(r *scanner) error {
	if len(r.cells) < t.width || usedWidth(r.cells) > t.padded {
		return fmt.Errorf("line %d (%s) does not have the table's %d columns", r.line, list(r.cells), t.width)
	}
	return nil
}

func isTotal(cell string) bool {
	return strings.EqualFold(cell, "total") || strings.EqualFold(cell, "grand total")
}

func errTotal(first cell) error {
	return fmt.Errorf("line %d starts with %q, so it seems to sum the rows above; remove it", first.line, first.text)
}

// mostRows bounds the number of rows by the line ends, and by the bytes that a row needs.
func (t *text) mostRows() int {
	rest := t.rows.rest
	ends := strings.Count(rest, "\n")
	if returns := strings.Count(rest, "\r"); returns > 0 {
		ends += returns - strings.Count(rest, "\r\n")
	}
	return min(ends, len(rest)/t.width) + 1
}

// loadText parses the chosen columns in one pass, and never looks at the others.
func loadText[T dense.Float](t *Table, chosen choice) (frame[T], error) {
	text := t.text
	t.text = nil // freed once it is parsed
	if chosen == nil {
		chosen = span(0, t.columns.count-1)
		text.padded = text.width // all columns are wanted, so none may turn up late
	}
	parsers := make([]columnParser, len(chosen))
	values := dense.Allocate[T](text.mostRows() * len(chosen))[:0]
	rows := &text.rows
	totals := 0
	var last cell // the first of the latest row
	for rows.next() {
		if err := text.checkWidth(rows); err != nil {
			return frame[T]{}, err
		}
		if last = (cell{rows.cells[0], rows.line}); isTotal(last.text) {
			totals++
		}
		for k, j := range chosen {
			c := cell{rows.cells[text.skip+j], rows.line}
			v, err := parsers[k].parse(c, t.dropMissing)
			if err == nil && math.IsInf(float64(T(v)), 0) {
				err = fmt.Errorf("%.60q is too large for %T", c.text, T(0))
			}
			if err != nil && totals == 1 && isTotal(last.text) && !rows.next() {
				return frame[T]{}, errTotal(last) // the cause of its empty cells
			}
			if err != nil {
				return frame[T]{}, fmt.Errorf("line %d, column %s: %w", c.line, t.columns.label(j), err)
			}
			values = append(values, T(v))
		}
	}
	if rows.err != nil || len(values) == 0 {
		return frame[T]{}, cmp.Or(rows.err, errors.New("the table has a header but no rows"))
	}
	if totals == 1 && isTotal(last.text) {
		return frame[T]{}, errTotal(last)
	}
	f := frame[T]{dense.Of(len(values)/len(chosen), len(chosen), values), t, chosen, make([][]string, len(chosen))}
	for k, p := range parsers {
		if p.inDoubt(text.decimal) {
			return frame[T]{}, fmt.Errorf("line %d, column %s: %q may be a fraction or a number of thousands; pass --decimal %s if it is a fraction, or else save the file without thousands separators",
				p.firstMarked.line, t.columns.label(chosen[k]), p.firstMarked.text, map[byte]string{'.': "point", ',': "comma"}[p.mark])
		}
		f.levels[k] = p.levels
	}
	return f, nil
}
