package fairkl

import "github.com/fairkl/fairkl-go/internal/api"

// Backend returns the instruction set in use: "avx512", "avx2", "neon", or
// "generic" for pure Go.
//
// The environment variable FAIRKL_BACKEND overrides the choice. If it names one
// that cannot run here, this and every other function returns [ErrBackend].
func Backend() (string, error) { return api.Backend() }
