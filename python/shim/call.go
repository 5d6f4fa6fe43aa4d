//go:build python

package main

// #include "request.h"
import "C"

import (
	"context"
	"fmt"
	"runtime/cgo"
	"slices"
	"time"
	"unsafe"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/dense"
)

// call reads the values of a request in order, and calls back into Python. It
// serves one request after another, until its context is cancelled.
type call[F fairkl.Float] struct {
	request *C.request
	unread  []C.value
	polled  time.Time
	opts    []fairkl.Option // the first two are the same for all requests

	// The context is cancelled once Python has raised an exception.
	context context.Context
	cancel  context.CancelFunc
}

func newCall[F fairkl.Float]() *call[F] {
	c := new(call[F])
	c.context, c.cancel = context.WithCancel(context.Background())
	c.opts = []fairkl.Option{fairkl.Context(c.context), fairkl.Progress(c.pollSignals)}
	return c
}

func (c *call[F]) begin(r *C.request) {
	c.request, c.unread, c.polled = r, unsafe.Slice(r.values, r.count), time.Now()
}

// end forgets Python's memory.
func (c *call[F]) end() {
	c.request, c.unread, c.opts = nil, nil, slices.Delete(c.opts, 2, len(c.opts))
}

// next panics on a value of another kind, which only a fault in the Python package can send.
func (c *call[F]) next(kind C.value_kind) *C.value {
	v := &c.unread[0]
	if v.kind != kind {
		panic(fmt.Sprintf("got a value of kind %d, want %d", v.kind, kind))
	}
	c.unread = c.unread[1:]
	return v
}

func (c *call[F]) integer() int    { return int(c.next(C.INTEGER).integer) }
func (c *call[F]) number() float64 { return float64(c.next(C.NUMBER).number) }
func (c *call[F]) object() any     { return cgo.Handle(c.next(C.OBJECT).handle).Value() }

// name, bytes and matrix view Python's memory, which is valid until the call ends.
func (c *call[F]) name() string {
	v := c.next(C.NAME)
	return unsafe.String((*byte)(v.data), v.size)
}

func (c *call[F]) bytes() []byte {
	v := c.next(C.BYTES)
	return unsafe.Slice((*byte)(v.data), v.size)
}

func (c *call[F]) matrix() fairkl.Matrix[F] {
	v := c.next(C.ARRAY)
	return fairkl.FromSlice(int(v.rows), int(v.cols), unsafe.Slice((*F)(v.data), int(v.size)/dense.SizeOf[F]()))
}

// operator reads an array and a callable that transforms it in place. Python
// thus never sees Go's memory, which it could keep for too long.
func (c *call[F]) operator() func(dst, v fairkl.Matrix[F]) error {
	shared, callable := dense.Matrix[F](c.matrix()), c.next(C.CALLABLE).data
	return func(dst, v fairkl.Matrix[F]) error {
		dense.Convert(shared, dense.Matrix[F](v))
		if c.context.Err() == nil && !C.run_callable(c.request, callable) {
			c.cancel()
		}
		dense.Convert(dense.Matrix[F](dst), shared)
		return c.context.Err()
	}
}

// options reads all values that are left.
func (c *call[F]) options() []fairkl.Option {
	for len(c.unread) > 0 {
		c.opts = append(c.opts, c.option())
	}
	return c.opts
}

// pollSignals lets Ctrl-C end the call. It is throttled because taking the GIL
// from a busy thread costs 5 ms.
func (c *call[F]) pollSignals(float64) {
	const interval = 100 * time.Millisecond
	if time.Since(c.polled) < interval || c.context.Err() != nil {
		return
	}
	if !C.run_signal_handlers(c.request) {
		c.cancel()
	}
	c.polled = time.Now()
}
