package table

import (
	"fmt"
	"math"
	"strings"
)

// maxLevels bounds the distinct words in a column, as each becomes a column.
const maxLevels = 1000

type cell struct {
	text string
	line int // 0 for no cell
}

func (c cell) String() string { return fmt.Sprintf("%.60q on line %d", c.text, c.line) }

// A columnParser turns the cells of one column into values, and checks that
// they are all of one kind.
type columnParser struct {
	firstNumber, firstWord, firstMarked cell

	mark   byte // firstMarked's decimal mark
	proven bool // some cell's mark cannot be a thousands separator

	levels []string       // in order of appearance
	codes  map[string]int // into levels, for every spelling seen
}

// parse returns a number, the index of a word in levels, or NaN for a missing cell.
func (p *columnParser) parse(c cell, allowMissing bool) (float64, error) {
	if v, mark, ok := parseNumber(c.text); ok {
		if p.firstNumber.line > 0 && (mark == 0 || mark == p.mark && p.proven) {
			return v, nil
		}
		return v, p.addNumber(c, mark)
	}
	if code, ok := p.codes[c.text]; ok {
		return float64(code), nil
	}
	switch kindOf(c.text) {
	case missing:
		if allowMissing {
			return math.NaN(), nil
		}
		return 0, errMissing(fmt.Sprintf("%q", c.text))
	case infinite:
		return 0, fmt.Errorf("%q is not finite", c.text)
	case formatted:
		return 0, fmt.Errorf("%.60q is not a plain number; save it with ASCII digits, and without units or thousands separators", c.text)
	}
	return p.addLevel(c)
}

func errMissing(shown string) error {
	return fmt.Errorf("the value is missing (%s); --drop-missing drops such rows", shown)
}

func (p *columnParser) addNumber(c cell, mark byte) error {
	if p.firstWord.line > 0 {
		return fmt.Errorf("%.60q is a number, but %v is text", c.text, p.firstWord)
	}
	if p.firstNumber.line == 0 {
		p.firstNumber = c
	}
	if mark == 0 {
		return nil
	}
	if p.mark == 0 {
		p.mark, p.firstMarked = mark, c
	}
	if mark != p.mark {
		return fmt.Errorf("%.60q and %v have different decimal marks", c.text, p.firstMarked)
	}
	p.proven = !mayGroupThousands(c.text)
	return nil
}

func (p *columnParser) addLevel(c cell) (float64, error) {
	level := strings.Clone(canonical(c.text)) // a copy, so that the text can be freed
	code, seen := p.codes[level]
	switch {
	case seen:
	case p.firstNumber.line > 0:
		return 0, fmt.Errorf("%.60q is text, but %v is a number", c.text, p.firstNumber)
	case len(p.levels) == maxLevels:
		return 0, fmt.Errorf("more than %d different texts are too many for a category; leave this column out", maxLevels)
	default:
		if code = len(p.levels); code == 0 {
			p.firstWord, p.codes = c, make(map[string]int, 16) // up to 8 entries would be searched slowly, not hashed
		}
		p.levels, p.codes[level] = append(p.levels, level), code
	}
	p.codes[c.text] = code
	return float64(code), nil
}

// inDoubt reports whether neither the column nor the file shows that the
// column's mark is a decimal one.
func (p *columnParser) inDoubt(fileMark byte) bool {
	return p.mark != 0 && !p.proven && p.mark != fileMark
}
