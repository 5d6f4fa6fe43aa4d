package routines

var statisticRoutines = []Routine{}
