//go:build python

package main

// Python holds the data, so Go's heap is tiny. It would be collected every few
// megabytes, and its pages given up and faulted in again. The ballast is never
// touched and so takes no memory, but lets as much garbage wait.
//
//lint:ignore U1000 it only has to exist
var ballast []byte

func init() { ballast = make([]byte, 48<<20) }
