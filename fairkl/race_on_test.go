//go:build race

package fairkl_test

// The race detector has sync.Pool drop items at random, so calls allocate.
const raceDetector = true
