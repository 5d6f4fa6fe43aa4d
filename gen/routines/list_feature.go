package routines

var featureRoutines = []Routine{}
