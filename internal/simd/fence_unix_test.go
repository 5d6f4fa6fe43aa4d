//go:build unix

package simd

import "golang.org/x/sys/unix"

// fenced returns size bytes, of which the first and last fenceBytes are inaccessible.
func fenced(size int) ([]byte, error) {
	memory, err := unix.Mmap(-1, 0, size, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		return nil, err
	}
	return memory, unix.Mprotect(memory[fenceBytes:size-fenceBytes], unix.PROT_READ|unix.PROT_WRITE)
}

const fencesFault = true
