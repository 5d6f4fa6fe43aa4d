//go:build python

package main

import "github.com/fairkl/fairkl-go/fairkl"

func gradientFunctions[F fairkl.Float]() map[string]function[F] {
	return map[string]function[F]{}
}
