package simd

import (
	"bytes"
	"fmt"
	"math"
	"runtime/debug"
	"testing"
	"unsafe"

	"github.com/fairkl/fairkl-go/internal/dense"
)

const (
	fenceBytes = 64 << 10 // the largest usual page
	slotBytes  = 2*fenceBytes + 256<<10
	guards     = 67 // on each side: odd, and more than four of the widest vectors
)

// slots hold one argument each, between inaccessible pages, and copies what each
// held before the call. All trials share them.
var slots, copies [][]byte

// placement is where in its slot an argument lies.
type placement string

const (
	afterFence  placement = "right after an inaccessible page"
	beforeFence placement = "right before an inaccessible page"
	unaligned   placement = "at an odd offset and stride"
)

var placements = []placement{afterFence, beforeFence, unaligned}

// arena places the arguments of a trial, and finds what a routine changed that it should not have.
type arena struct {
	placement placement
	checks    []func() (intact bool) // one for each argument
}

// place returns a matrix that is filled with, and surrounded by, a guard value,
// except for what fill sets. The rows of a read-only one are checked as its guards are.
func place[E dense.Float](a *arena, rows, cols int, writable bool, fill func(dense.Matrix[E])) dense.Matrix[E] {
	index, size := len(a.checks), dense.SizeOf[E]()
	if index == len(slots) {
		slot, err := fenced(slotBytes)
		if err != nil {
			panic(err)
		}
		slots, copies = append(slots, slot), append(copies, make([]byte, slotBytes))
	}
	slot := view[E](slots[index])
	first, end := fenceBytes/size, len(slot)-fenceBytes/size

	// Strides differ between arguments, so that a routine cannot mix them up.
	stride, start := cols, first
	switch a.placement {
	case beforeFence:
		stride += index
	case unaligned:
		stride, start = (cols+2*index+1)|1, first+guards+2*index
	}
	length := max((rows-1)*stride+cols, 0)
	if a.placement == beforeFence {
		start = end - length
	}
	low, high := max(start-guards, first), min(start+length+guards, end)

	// A signalling NaN spoils any result that reads it, and is changed even by adding 0.
	guard := dense.Pick[E](E(math.Float32frombits(0x7fa00000+uint32(index))), E(math.Float64frombits(0x7ff4<<48+uint64(index))))
	slot[low] = guard
	for filled := low + 1; filled < high; {
		filled += copy(slot[filled:high], slot[low:filled])
	}
	m := dense.Matrix[E]{Rows: rows, Cols: cols, Data: slot[start : start+length], Stride: stride}
	fill(m)

	want := append(view[E](copies[index])[:0], slot[low:high]...)
	a.checks = append(a.checks, func() bool {
		for i := 0; writable && i < rows; i++ {
			copy(want[start-low+i*stride:], m.Row(i))
		}
		return bytes.Equal(view[byte](slot[low:high]), view[byte](want))
	})
	return m
}

// view returns the memory of s as another type.
func view[To, From any](s []From) []To {
	var to To
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), uintptr(len(s))*unsafe.Sizeof(s[0])/unsafe.Sizeof(to))
}

// watch runs body, and reports any access outside the arguments that it places.
func (a *arena) watch(body func()) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("%v", fault)
		}
	}()
	body()
	for i, intact := range a.checks {
		if !intact() {
			return fmt.Errorf("stray write in or near argument %d, counted in the order of placing", i)
		}
	}
	return nil
}

func TestGuardsCatchStrayAccess(t *testing.T) {
	for _, test := range []struct {
		name      string
		placement placement
		writable  bool
		offset    int // from the first entry of a 2 × 5 matrix
		write     bool
		caught    bool
	}{
		{"write to an output", unaligned, true, 4, true, false},
		{"write to an input", unaligned, false, 4, true, true},
		{"write before the start", unaligned, true, -1, true, true},
		{"write between rows", unaligned, true, 5, true, true},
		{"write past the end", afterFence, true, 10, true, true},
		{"read before the start", afterFence, false, -1, false, fencesFault},
		{"read past the end", beforeFence, false, 10, false, fencesFault},
	} {
		a := arena{placement: test.placement}
		var seen float32
		err := a.watch(func() {
			m := place(&a, 2, 5, test.writable, func(dense.Matrix[float32]) {})
			entry := (*float32)(unsafe.Add(unsafe.Pointer(&m.Data[0]), 4*test.offset))
			if seen = *entry; test.write {
				*entry = seen + 1
			}
		})
		if (err != nil) != test.caught {
			t.Errorf("%s: saw %v, and the error is %v", test.name, seen, err)
		}
	}
}
