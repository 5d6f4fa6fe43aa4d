// Package simd chooses the routines for this processor at start-up, and holds
// the pure-Go twin of each.
package simd

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"unsafe"

	"github.com/klauspost/cpuid/v2"

	"github.com/fairkl/fairkl-go/asm"
	"github.com/fairkl/fairkl-go/internal/dense"
)

// Variable is the environment variable that overrides the choice.
const Variable = "FAIRKL_BACKEND"

var active, refusal = choose(os.Getenv(Variable))

// Available lists the back ends that can run here, fastest first.
func Available() []*asm.Backend {
	return slices.DeleteFunc(append(slices.Clone(assembled), &generic), func(b *asm.Backend) bool {
		return slices.ContainsFunc(b.Features, func(name string) bool { return !cpuid.CPU.Has(cpuid.ParseFeature(name)) })
	})
}

func choose(name string) (*asm.Backend, error) {
	var names []string
	for _, b := range Available() {
		if name == "" || strings.EqualFold(name, b.Name) {
			return b, nil
		}
		names = append(names, b.Name)
	}
	return &generic, fmt.Errorf("%s is %q, but this build on this processor offers only %s",
		Variable, name, strings.Join(names, ", "))
}

// Active returns the name of the back end in use, or why the one asked for cannot run.
func Active() (string, error) { return active.Name, refusal }

// Use switches back end as Variable would. It is for tests and benchmarks, and
// must not overlap a computation.
func Use(name string) { active, refusal = choose(name) }

// For returns the active routines for T.
func For[T dense.Float]() *asm.Routines[T] { return Of[T](active) }

// Of returns b's routines for T.
func Of[T dense.Float](b *asm.Backend) *asm.Routines[T] {
	return (*asm.Routines[T])(dense.Pick[T](unsafe.Pointer(&b.Float32), unsafe.Pointer(&b.Float64)))
}

// MinExponent returns the floor at which Exp gives exactly 0.
func MinExponent[T dense.Float]() T { return T(dense.Pick[T](-127, -1023)) }
