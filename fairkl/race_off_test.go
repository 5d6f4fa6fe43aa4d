//go:build !race

package fairkl_test

const raceDetector = false
