package routines

var featureRoutines = []Routine{
	{"Hadamard", hadamard, `
Hadamard sets each row of dst to the Walsh–Hadamard transform, not normalised, of
that of src times that of signs. dst gives the shape, and may be src. Its width is
a power of two, and at least 128. Every back end gives the same bits.`},
	{"Wave", wave, `
Wave is Cos of src[j]·frequencies[j] + phase, for each j of dst.`},
	{"Sign", sign, `
Sign sets dst to amplitude·sign(src), for an amplitude from 0 to 1 and with
sign(0) = 0. It returns what Cos does.`},
}
