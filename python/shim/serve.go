//go:build python

// Command shim, built with -buildmode=c-shared, is the CPython extension module
// fairkl._core. It needs Python's headers, so it is behind a build tag.
//
// A request is a flat list of values: the name of a function, its arguments, and
// its options. A kernel or an option is in turn a name and its arguments.
package main

/*
#cgo CFLAGS: -Wall
#cgo darwin LDFLAGS: -Wl,-undefined,dynamic_lookup
#include "request.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"math"
	"runtime/cgo"
	"runtime/debug"
	"sync"

	"github.com/fairkl/fairkl-go/fairkl"
)

func main() {}

// server answers the requests of one precision.
type server[F fairkl.Float] struct {
	functions map[string]function[F]
	calls     sync.Pool
}

var (
	singles = server[float32]{functions: functions[float32]()}
	doubles = server[float64]{functions: functions[float64]()}
)

//export serve
func serve(r *C.request) {
	defer func() {
		// A panic that reached C would end the interpreter.
		if cause := recover(); cause != nil {
			r.outcome, r.message = C.INTERNAL_ERROR, C.CString(fmt.Sprintf("fairkl: internal error: %v\n%s", cause, debug.Stack()))
		}
	}()
	var err error
	if r.single {
		err = singles.run(r)
	} else {
		err = doubles.run(r)
	}
	if err != nil {
		r.outcome, r.message = outcome(err), C.CString(err.Error())
	}
}

func (s *server[F]) run(r *C.request) error {
	c, _ := s.calls.Get().(*call[F])
	if c == nil || c.context.Err() != nil {
		c = newCall[F]()
	}
	defer s.calls.Put(c)
	c.begin(r)
	defer c.end()
	result, err := s.functions[c.name()](c)
	if err != nil {
		return err
	}
	switch result := result.(type) {
	case nil:
	case fairkl.Matrix[F]: // already in the array that Python gave to Into
	case float64:
		if r.single && math.Abs(result) > math.MaxFloat32 {
			return fmt.Errorf("%w: the result, %.4g, is beyond the range of float32; use float64 or scale the input down", fairkl.ErrOverflow, result)
		}
		r.result = C.value{kind: C.NUMBER, number: C.double(result)}
	case []byte:
		r.result = C.value{kind: C.BYTES, data: C.CBytes(result), size: C.ptrdiff_t(len(result))}
	default:
		r.result = C.value{kind: C.OBJECT, handle: C.uintptr_t(cgo.NewHandle(result))}
	}
	return nil
}

func outcome(err error) C.outcome {
	switch {
	case errors.Is(err, fairkl.ErrNotConverged):
		return C.WARNING
	case errors.Is(err, fairkl.ErrTooLarge):
		return C.MEMORY_ERROR
	}
	return C.VALUE_ERROR
}

// release is called when Python drops its last reference to an object.
//
//export release
func release(handle C.uintptr_t) { cgo.Handle(handle).Delete() }
