package memory

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

func total() uint64 {
	// MEMORYSTATUSEX, which starts with its own size.
	status := struct {
		length, _     uint32
		totalPhysical uint64
		_             [6]uint64
	}{length: 64}
	query := windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalMemoryStatusEx")
	_, _, _ = query.Call(uintptr(unsafe.Pointer(&status))) // a failure leaves 0
	return status.totalPhysical
}
