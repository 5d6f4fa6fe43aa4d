//go:build python

package main

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"runtime"
	"syscall"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/atomicfile"
	"github.com/fairkl/fairkl-go/internal/memory"
)

// function returns nil, a float64, a []byte, a matrix that it has filled through
// Into, or an object for Python to hold and pass to later calls.
type function[F fairkl.Float] func(c *call[F]) (any, error)

// functions is all that Python can call. Go evaluates arguments from left to
// right, so Python gives them in the order of the Go function.
func functions[F fairkl.Float]() map[string]function[F] {
	all := map[string]function[F]{
		"SolveCholesky": func(c *call[F]) (any, error) {
			return fairkl.SolveCholesky(c.matrix(), c.matrix(), c.options()...)
		},
		"SolveCG": func(c *call[F]) (any, error) {
			return fairkl.SolveCG(c.matrix(), c.matrix(), c.options()...)
		},
		"SolveCGFunc": func(c *call[F]) (any, error) {
			return fairkl.SolveCGFunc(c.operator(), c.matrix(), c.options()...)
		},

		// The result is 0, or the errno of a failure.
		"WriteFile": func(c *call[F]) (any, error) {
			path, file := string(c.bytes()), c.bytes()
			err := atomicfile.Write(c.context, path, func(w io.Writer) error {
				_, err := w.Write(file)
				return err
			})
			if errno, ok := errors.AsType[syscall.Errno](err); ok {
				return float64(errno), nil
			}
			return 0.0, err
		},

		"GOMAXPROCS": func(c *call[F]) (any, error) {
			return float64(runtime.GOMAXPROCS(c.integer())), nil
		},
		"DefaultMemoryLimit": func(*call[F]) (any, error) {
			return memory.Limit(), nil
		},
	}
	for _, group := range []map[string]function[F]{
		kernelFunctions[F](), statisticFunctions[F](), gradientFunctions[F](), streamFunctions[F](), featureFunctions[F](), blockFunctions[F](),
	} {
		maps.Copy(all, group)
	}
	return all
}

func (c *call[F]) option() fairkl.Option {
	switch name := c.name(); name {
	case "Into":
		return fairkl.Into(c.matrix())
	case "MemoryLimit":
		return fairkl.MemoryLimit(int64(c.number()))
	case "Threads":
		return fairkl.Threads(c.integer())
	case "Debiased":
		return fairkl.Debiased()
	case "InitialGuess":
		return fairkl.InitialGuess(c.matrix())
	case "MaxIterations":
		return fairkl.MaxIterations(c.integer())
	case "Tolerance":
		return fairkl.Tolerance(c.number())
	default:
		panic("no option " + name)
	}
}

// saved returns the file of a result.
func saved(result interface{ Save(io.Writer) error }, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	err = result.Save(&file)
	return file.Bytes(), err
}
