//go:build !unix

package simd

// fenced returns ordinary memory, so only the guard values find a stray access.
func fenced(size int) ([]byte, error) { return make([]byte, size), nil }

const fencesFault = false
