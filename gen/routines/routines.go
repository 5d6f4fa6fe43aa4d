// Package routines describes each assembly routine once, for every element
// type and instruction set.
package routines

import "github.com/fairkl/fairkl-go/gen/vec"

// Routine is a description, with the comment that its callers will read.
type Routine struct {
	Name  string
	Write func(vec.Builder)
	Doc   string
}

// unroll returns how many vectors a map works on at once, to hide the latency
// of a polynomial. In Exp each needs three registers, and one more where a
// coefficient cannot be shared.
func unroll(b vec.Builder) int {
	if b.Target.LoadStore {
		return b.Target.VectorRegisters / 5
	}
	return b.Target.VectorRegisters / 4
}
