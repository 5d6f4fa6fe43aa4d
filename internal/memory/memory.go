// Package memory finds out how much memory the process can have.
package memory

import (
	"cmp"
	"sync"
)

// assumed stands in where the system does not say.
const assumed = 4 << 30

// Total returns the memory of the machine, or of the container, in bytes.
var Total = sync.OnceValue(func() uint64 { return cmp.Or(total(), assumed) })
