package routines

var lowRankRoutines = []Routine{
	{"Recurrence", recurrence, `
Recurrence fills the rows of dst after the first two, for each k in alpha: row
k + 2 is alpha[k]·x·(row k + 1) + beta[k]·(row k), entry by entry.`},
	{"SubtractSquares", subtractSquares, `
SubtractSquares takes the squares of every row of src from dst.`},
	{"Spread", spread, `
Spread returns the sum of the squares of ((x − origin) − rest)·scale.`},
	{"Inner", inner, `
Inner adds aᵢ·bⱼ to dst[i·stride + j], for rows that are not packed. That suits
few long rows. Their length is a multiple of Lanes.`},
}
