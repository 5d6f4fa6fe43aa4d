package simd

import "github.com/fairkl/fairkl-go/internal/dense"

func kernelTesters[T dense.Float]() map[string]tester[T] {
	return map[string]tester[T]{}
}
