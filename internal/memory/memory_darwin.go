package memory

import "golang.org/x/sys/unix"

func total() uint64 {
	bytes, _ := unix.SysctlUint64("hw.memsize")
	return bytes
}
