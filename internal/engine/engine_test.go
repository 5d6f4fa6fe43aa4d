package engine

import (
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"
)

func TestTilesCoverEachEntryOnce(t *testing.T) {
	for _, n := range []int{1, 23, 24, 25, 191, 193, 1000, 2500} {
		for _, depth := range []int{1, 20, 300} {
			for _, g := range []Grid{
				NewGrid[float32](n, n, depth, true), NewGrid[float64](n, n/3+1, depth, false),
				NewStoreGrid[float32](n/2+1, n, depth, false), NewStoreGrid[float64](n, n, depth, true),
			} {
				visits := make([]byte, g.Rows*g.Cols)
				for task := range g.Work().Tasks {
					for at := range g.At(task).Tiles {
						for i := at.I; i < at.I+at.Rows; i++ {
							for j := at.J; j < at.J+at.Cols; j++ {
								visits[i*g.Cols+j]++
							}
						}
					}
				}
				for index, count := range visits {
					i, j := index/g.Cols, index%g.Cols
					if skipped := g.Upper && j/g.Strip < i/g.Strip; skipped != (count == 0) || count > 1 {
						t.Fatalf("%+v visits (%d, %d) %d times", g, i, j, count)
					}
				}
			}
		}
	}
}

func TestReduceMergesInOrderWhateverEndsFirst(t *testing.T) {
	const tasks = 200
	var merged []float64
	var ended atomic.Int32
	overtaken := make(chan struct{})
	err := Reduce(Call{Threads: 4}, Work{Tasks: tasks, Cycles: 1e9}, 1, Funcs{
		Func: func(task Task) {
			if task.Index == 0 {
				<-overtaken
			} else if ended.Add(1) == 5 {
				close(overtaken)
			}
			task.Sums[0] += float64(task.Index)
		},
		Then: func(task Task) { merged = append(merged, task.Sums[0]) },
	})
	if err != nil || len(merged) != tasks || !slices.IsSorted(merged) || merged[tasks-1] != tasks-1 {
		t.Errorf("merged %v with error %v", merged, err)
	}
}

func TestEachRunsEveryTaskOnce(t *testing.T) {
	for tasks := range 40 {
		for threads := 1; threads <= 8; threads++ {
			runs := make([]atomic.Int32, tasks)
			err := Each(Call{Threads: threads}, Work{Tasks: tasks, Cycles: 1e9}, Func(func(task Task) {
				runs[task.Index].Add(1)
				runtime.Gosched()
			}))
			for index := range runs {
				if count := runs[index].Load(); err != nil || count != 1 {
					t.Fatalf("%d threads ran task %d of %d %d times, with error %v", threads, index, tasks, count, err)
				}
			}
		}
	}
}

func TestOrderedTasksStartNoFurtherAheadThanThereAreThreads(t *testing.T) {
	const threads = 4
	var ended atomic.Int32
	err := Each(Call{Threads: threads}, Work{Tasks: 200, Cycles: 1e9, Ordered: true}, Func(func(task Task) {
		if before := int(ended.Load()); task.Index >= before+threads {
			t.Errorf("task %d started after %d had ended", task.Index, before)
		}
		time.Sleep(time.Microsecond)
		ended.Add(1)
	}))
	if err != nil {
		t.Error(err)
	}
}

func TestArenaKeepsWhatWasTakenWhileItGrows(t *testing.T) {
	var a Arena
	var taken [][]float32
	for n := range 40 {
		s := Take[float32](&a, n*n*n+1)
		if uintptr(unsafe.Pointer(&s[0]))%64 != 0 {
			t.Errorf("slice %d is not aligned", n)
		}
		taken = append(taken, slices.Replace(s, 0, len(s), slices.Repeat([]float32{float32(n)}, len(s))...))
	}
	for n, s := range taken {
		if slices.Min(s) != float32(n) || slices.Max(s) != float32(n) {
			t.Errorf("slice %d was overwritten", n)
		}
	}
}
