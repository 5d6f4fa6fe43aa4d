package routines

var statisticRoutines = []Routine{
	{"Weigh", weigh, `
Weigh sets w[i][j] to (wScale·w[i][j] + kScale·k[i][j] − (rowOffset[i] + colOffset[j]))
times max(slope[i][j] + shift, least).`},
	{"Blend", blend, `
Blend adds Σⱼ w[i][j]·bⱼ to aSums' vector i and, unless bSums is empty,
Σᵢ w[i][j]·aᵢ to bSums' vector j. Each slice is a panel in PackColumns' layout.`},
	{"Attract", attract, `
Attract is Blend with bⱼ − aᵢ for bⱼ, and aᵢ − bⱼ for aᵢ. It subtracts before multiplying.`},
}
