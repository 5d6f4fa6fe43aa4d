//go:build !linux && !darwin && !windows

package memory

func total() uint64 { return 0 }
