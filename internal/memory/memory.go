// Package memory finds out how much memory the process can have.
package memory

import (
	"cmp"
	"sync"
)

// assumed stands in where the system does not say.
const assumed = 4 << 30

// Limit returns the size in bytes of the largest result to allocate by default:
// three quarters of the memory of the machine, or of the container.
var Limit = sync.OnceValue(func() float64 { return 0.75 * float64(cmp.Or(total(), assumed)) })
