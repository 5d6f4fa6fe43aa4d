package table

import (
	"fmt"
	"strings"
)

// A scanner splits text into records. Beyond encoding/csv, it accepts spaces
// around quotes and every kind of line end, and it copies nothing.
type scanner struct {
	rest      string
	delimiter byte // a space stands for any run of blanks
	passed    int  // line ends before rest

	line     int      // where the current record starts, from 1
	cells    []string // of the current record, trimmed and unquoted
	afterGap bool     // blank rows came just before it
	err      error
}

// next moves to the next record that is not blank.
func (s *scanner) next() bool {
	for s.afterGap = false; s.rest != "" && s.err == nil; s.afterGap = true {
		quoted := s.rest[0] == '"'
		s.record()
		// A lone "" is how pandas writes a missing cell in a table of one column.
		if usedWidth(s.cells) > 0 || quoted && len(s.cells) == 1 {
			return s.err == nil
		}
	}
	return false
}

func (s *scanner) record() {
	s.line = s.passed + 1
	text, cells, delimiter, i := s.rest, s.cells[:0], s.delimiter, 0
	for {
		for i < len(text) && (text[i] == ' ' || text[i] == '\t' && delimiter != '\t') {
			i++
		}
		start, closed := i, -1
		if i < len(text) && text[i] == '"' {
			i += s.skipQuoted(text[i:])
			closed = i
		}
		for i < len(text) && text[i] != delimiter && text[i] != '\n' && text[i] != '\r' {
			i++
		}
		cell := text[start:i]
		if n := len(cell); n > 0 && (!isGraphic(cell[0]) || !isGraphic(cell[n-1])) {
			cell = strings.TrimSpace(cell)
		}
		if closed >= 0 {
			cell = s.unquote(cell, closed-start)
		}
		cells = append(cells, cell)
		if i == len(text) || text[i] != delimiter {
			break
		}
		i++
	}
	if strings.HasPrefix(text[i:], "\r\n") {
		i++
	}
	s.rest, s.cells = text[min(i+1, len(text)):], cells
	s.passed++
}

func isGraphic(c byte) bool { return '!' <= c && c <= '~' }

// skipQuoted returns the length of the quoted string that starts text.
func (s *scanner) skipQuoted(text string) int {
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"' && strings.HasPrefix(text[i+1:], `"`):
			i++
		case c == '"':
			return i + 1
		case c == '\n' || c == '\r' && !strings.HasPrefix(text[i+1:], "\n"):
			s.passed++
		}
	}
	s.unclosed()
	return 1
}

// unquote removes the quotes around the first n bytes of cell, if that is all
// of it. Otherwise they are ordinary text, as in `"Big" Joe`, unless they span
// lines, which means that a stray quote has swallowed rows.
func (s *scanner) unquote(cell string, n int) string {
	if n == len(cell) && n >= 2 {
		return strings.TrimSpace(strings.ReplaceAll(cell[1:n-1], `""`, `"`))
	}
	if strings.ContainsAny(cell, "\r\n") {
		s.unclosed()
	}
	return cell
}

func (s *scanner) unclosed() {
	s.err = fmt.Errorf("line %d: a quote opens a cell and does not close it", s.line)
}

// usedWidth counts cells up to the last that is not empty.
func usedWidth(cells []string) int {
	n := len(cells)
	for n > 0 && cells[n-1] == "" {
		n--
	}
	return n
}
