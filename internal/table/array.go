package table

import (
	"fmt"
	"math"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/npy"
)

// arrayRows reads the chosen columns of an array a batch at a time.
type arrayRows[T dense.Float] struct {
	table       *Table
	chosen      choice
	done        int // rows read so far
	all, picked []T // reused by every batch
}

func (a *arrayRows[T]) next(rows int) (dense.Matrix[T], error) {
	m, err := npy.Read(a.table.array, rows, a.all)
	if err != nil {
		return m, err
	}
	a.all = m.Data
	if a.chosen != nil {
		if len(a.picked) < m.Rows*len(a.chosen) {
			a.picked = dense.Allocate[T](m.Rows * len(a.chosen))
		}
		picked := dense.Of(m.Rows, len(a.chosen), a.picked)
		for i := range m.Rows {
			from, to := m.Row(i), picked.Row(i)
			for k, j := range a.chosen {
				to[k] = from[j]
			}
		}
		m = picked
	}
	err = a.checkFinite(m)
	a.done += m.Rows
	return m, err
}

func (a *arrayRows[T]) checkFinite(m dense.Matrix[T]) error {
	if _, err := engine.Largest(m); err == nil {
		return nil
	}
	for at, v := range m.Data {
		if v-v == 0 {
			continue
		}
		err := fmt.Errorf("%v is not finite", v)
		if math.IsNaN(float64(v)) {
			if a.table.dropMissing {
				continue
			}
			err = errMissing("NaN")
		}
		return fmt.Errorf("row %d, column %d: %w", a.done+at/m.Cols+1, a.chosen.at(at%m.Cols)+1, err)
	}
	return nil
}

func loadArray[T dense.Float](t *Table, chosen choice) (frame[T], error) {
	rows := arrayRows[T]{table: t, chosen: chosen}
	m, err := rows.next(t.array.Rows)
	return frame[T]{Matrix: m, table: t, chosen: chosen}, err
}
