package dense

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// adviseHugePages asks for 2 MiB pages, which makes the first touch of a large
// result several times cheaper. A refusal only costs that time.
func adviseHugePages(memory []byte) {
	const hugePage = 2 << 20
	if len(memory) >= 2*hugePage {
		memory = memory[-uintptr(unsafe.Pointer(&memory[0]))%hugePage:]
		_ = unix.Madvise(memory[:len(memory)/hugePage*hugePage], unix.MADV_HUGEPAGE)
	}
}
