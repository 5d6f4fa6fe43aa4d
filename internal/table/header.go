package table

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A role is what the first row of a table is.
type role int

const (
	unclear role = iota
	header
	data
)

// findTable skips any title, and returns the table's first record and whether
// it is a header. option is Options.Header.
func findTable(s sample, width int, option string) (first int, hasHeader bool, err error) {
	first = slices.IndexFunc(s, func(r scanner) bool { return !isTitle(r, width) })
	if first < 0 {
		return 0, false, errors.New("no row has enough cells to start a table")
	}
	// A title as wide as the table is known by the blank row that ends it.
	for i := first + 1; i < len(s) && s[i-1:i].count(number) < width; i++ {
		if (s[i].afterGap || usedWidth(s[i-1].cells) == 0) && !isTitle(s[i], width) {
			if e := weigh(s[i:], width); e.names > 0 && e.numbers == 0 && e.repeats == 0 {
				first = i
			}
			break
		}
	}
	r := s[first]
	role := weigh(s[first:], width).role()
	if role != header && first > 0 && !r.afterGap && !isComment(s[first-1]) {
		above := s[first-1]
		return 0, false, fmt.Errorf("line %d (%s) may be a title, or a header that does not fit the %d columns below; remove it, or name every column",
			above.line, list(above.cells), width)
	}
	if option != "" {
		return first, option == "yes", nil
	}
	if role == unclear {
		return 0, false, fmt.Errorf("line %d (%s) may be a header or data; say which with --header yes or --header no", r.line, list(r.cells))
	}
	return first, role == header, nil
}

func isComment(r scanner) bool { return strings.HasPrefix(r.cells[0], "#") }

// isTitle reports whether r has words and does not fit the table. Spreadsheets
// pad a title with delimiters, so filling only half of the row counts too.
func isTitle(r scanner, width int) bool {
	filled := 1 // the first cell counts even when empty, as above pandas' index
	for _, cell := range r.cells[1:] {
		if cell != "" {
			filled++
		}
	}
	fits := len(r.cells) >= width && usedWidth(r.cells) <= width && filled > width/2
	return !fits && sample{r}.count(word) > 0
}

// evidence compares the cells of a row with the columns below them.
type evidence struct {
	names     int  // words above numbers
	repeats   int  // words that recur below
	novel     int  // other words
	numbers   int  // of any kind
	fractions int  // numbers with a decimal mark
	counting  bool // the numbers are 0, 1, 2, …, pandas' names for unnamed columns
	indexed   bool // the first cell is empty, as above pandas' index
	outOfKind bool // the first column has only fractions below
}

func weigh(s sample, width int) evidence {
	cells, below := s[0].cells, s[1:]
	e := evidence{counting: true, indexed: cells[0] == ""}
	for j, cell := range cells[:min(width, len(cells))] {
		switch kind := kindOf(cell); {
		case kind == missing:
		case kind != word:
			e.counting = e.counting && cell == strconv.Itoa(e.numbers)
			e.numbers++
			if !isInteger(cell) {
				e.fractions++
			}
		case below.inColumn(j, isNumber) > below.inColumn(j, isWord):
			e.names++
		case below.inColumn(j, func(c string) bool { return c == cell }) > 0:
			e.repeats++
		default:
			e.novel++
		}
	}
	e.outOfKind = below.inColumn(0, isNumber) > 0 && below.inColumn(0, isInteger) == 0
	return e
}

func (e evidence) role() role {
	switch {
	case e.numbers == 0 && (e.names > 0 || e.novel > e.repeats), // age,sex
		e.names > e.numbers, // age,bmi,2024
		e.numbers > 0 && e.counting && (e.names > 0 || e.indexed): // ,0,1
		return header
	case e.names > 0, // age,2024
		e.novel > 0 && e.fractions == 0, // country,2023,2024
		e.numbers > 0 && e.counting && e.repeats == 0 && (e.numbers > 2 || e.outOfKind): // 0,1,2
		return unclear
	}
	return data
}

func isWord(cell string) bool   { return kindOf(cell) == word }
func isNumber(cell string) bool { return kindOf(cell) == number }

func isInteger(cell string) bool {
	_, mark, ok := parseNumber(cell)
	return ok && mark == 0
}

// isIndex reports whether a leading column with this name is pandas' index, as
// to_csv writes it or as it comes back after read_csv.
func isIndex(name string) bool {
	return name == "" || name == "Unnamed: 0" || strings.HasPrefix(name, "Unnamed: 0.")
}
