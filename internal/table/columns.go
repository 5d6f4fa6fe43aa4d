package table

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// columns are those of a table, less pandas' index. Users count them from 1.
type columns struct {
	count  int
	names  []string         // nil without a header
	byName map[string][]int // under the folded name
}

func namedColumns(names []string) columns {
	c := columns{len(names), names, map[string][]int{}}
	for j, name := range names {
		key := fold(name)
		c.byName[key] = append(c.byName[key], j)
	}
	return c
}

func (c columns) isNamed(j int) bool { return c.names != nil && c.names[j] != "" }

// name returns the name of column j, or else its number.
func (c columns) name(j int) string {
	if c.isNamed(j) {
		return c.names[j]
	}
	return strconv.Itoa(j + 1)
}

// label is name for messages.
func (c columns) label(j int) string {
	if c.isNamed(j) {
		return fmt.Sprintf("%.60q", c.name(j))
	}
	return c.name(j)
}

// maxListed bounds the columns that can be chosen among, since an array on a
// stream can claim any width.
const maxListed = 1 << 24

// A choice is some columns in some order. nil is all of them.
type choice []int

func (chosen choice) at(k int) int {
	if chosen == nil {
		return k
	}
	return chosen[k]
}

func (c columns) size(chosen choice) int {
	if chosen == nil {
		return c.count
	}
	return len(chosen)
}

func span(first, last int) choice {
	all := make(choice, last-first+1)
	for i := range all {
		all[i] = first + i
	}
	return all
}

// choose resolves a list of names, numbers and ranges, such as "age,3,s1-s6".
func (c columns) choose(spec string) (chosen choice, err error) {
	if spec == "" {
		return nil, nil
	}
	if c.count > maxListed {
		return nil, fmt.Errorf("%d columns are too many to choose among; the limit is %d", c.count, maxListed)
	}
	items := scanner{rest: spec, delimiter: ','}
	if c.byName[fold(spec)] != nil {
		items.cells = []string{spec} // a whole name, even with commas in it
	} else if !items.next() || items.rest != "" {
		return nil, fmt.Errorf("%q is not a list of columns", spec)
	}
	seen := map[int]bool{}
	for _, item := range items.cells {
		first, last, err := c.findRange(item)
		if err != nil {
			return nil, err
		}
		for _, j := range span(first, last) {
			if seen[j] {
				return nil, fmt.Errorf("column %s is chosen twice", c.label(j))
			}
			chosen, seen[j] = append(chosen, j), true
		}
	}
	return chosen, nil
}

// findRange resolves one column or FIRST-LAST, where names may have hyphens too.
func (c columns) findRange(item string) (first, last int, err error) {
	first, err = c.find(item)
	if !errors.Is(err, errNoColumn) {
		return first, first, err
	}
	readings := 0
	for i := range len(item) {
		if item[i] != '-' {
			continue
		}
		from, fromErr := c.find(strings.TrimSpace(item[:i]))
		to, toErr := c.find(strings.TrimSpace(item[i+1:]))
		if fromErr == nil && toErr == nil {
			first, last, readings = from, to, readings+1
		}
	}
	switch {
	case readings == 0:
		return 0, 0, err
	case readings > 1:
		return 0, 0, fmt.Errorf("the range %q can be read in %d ways; use column numbers", item, readings)
	case first > last:
		return 0, 0, fmt.Errorf("the range %q runs backwards", item)
	}
	return first, last, nil
}

var errNoColumn = errors.New("no column")

// find resolves a name or, failing that, a number.
func (c columns) find(item string) (int, error) {
	j, err := c.findName(item)
	if n, numberErr := strconv.Atoi(item); errors.Is(err, errNoColumn) && numberErr == nil && 1 <= n && n <= c.count {
		return n - 1, nil
	}
	return j, err
}

// findName lets letter case matter only where it tells columns apart.
func (c columns) findName(name string) (int, error) {
	found := c.byName[fold(name)]
	if exact := slices.DeleteFunc(slices.Clone(found), func(j int) bool { return c.names[j] != name }); len(exact) > 0 {
		found = exact
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return 0, fmt.Errorf("columns %d and %d are both named %q; choose by number", found[0]+1, found[1]+1, name)
	case c.names == nil:
		return 0, fmt.Errorf("%w %q: the columns have no names, only the numbers 1-%d", errNoColumn, name, c.count)
	}
	return 0, fmt.Errorf("%w %q: the columns (1-%d) are %s", errNoColumn, name, c.count, list(c.names))
}

// chooseSides resolves two lists, of which an empty one is the other's complement.
func (c columns) chooseSides(aSpec, bSpec string) (a, b choice, err error) {
	a, aErr := c.choose(aSpec)
	b, bErr := c.choose(bSpec)
	switch err = cmp.Or(aErr, bErr); {
	case err != nil:
	case a == nil && b == nil:
		err = errors.New("with one file, choose the columns of at least one side, with --x or --y")
	case a == nil:
		a, err = c.without(b)
	case b == nil:
		b, err = c.without(a)
	}
	return a, b, err
}

func (c columns) without(taken choice) (choice, error) {
	rest := span(0, c.count-1)
	for _, j := range taken {
		rest[j] = -1
	}
	if rest = slices.DeleteFunc(rest, func(j int) bool { return j < 0 }); len(rest) == 0 {
		return nil, errors.New("no columns are left for the other side")
	}
	return rest, nil
}

// matching returns all of c's columns in the order that other has them.
func (c columns) matching(other columns) (chosen choice, err error) {
	if c.names == nil || other.names == nil || c.count != other.count || slices.Equal(c.names, other.names) {
		return nil, nil
	}
	seen := make([]bool, c.count)
	for _, name := range other.names {
		j, err := c.findName(name)
		if err != nil {
			return nil, err
		}
		if seen[j] {
			return nil, fmt.Errorf("column %s matches two columns of the other file", c.label(j))
		}
		chosen, seen[j] = append(chosen, j), true
	}
	return chosen, nil
}

// unshared is a remark on the names that only one of two tables has, if both have names.
func unshared(a, b columns) string {
	if a.names == nil || b.names == nil {
		return ""
	}
	var odd []string
	for _, pair := range [][2]columns{{a, b}, {b, a}} {
		for _, name := range pair[0].names {
			if pair[1].byName[fold(name)] == nil {
				odd = append(odd, name)
			}
		}
	}
	if odd == nil {
		return ""
	}
	return " (only one has " + list(odd) + ")"
}

// list quotes names for a message, up to a screenful.
func list(names []string) string {
	const most = 100
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, fmt.Sprintf("%.60q", name))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}
