package routines

var kernelRoutines = []Routine{}
