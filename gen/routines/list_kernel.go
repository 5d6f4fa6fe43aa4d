package routines

var kernelRoutines = []Routine{
	{"AbsoluteDistance", absoluteDistance, `
AbsoluteDistance is Dot with ‖aᵢ − bⱼ‖₁ for aᵢ·bⱼ.`},
	{"Matern", matern, `
Matern sets dst to (1 + ln 2·t·(linear + quadratic·t))·2^−t − shift, for
t = scale·√src, without cancelling near t = 0 if shift is 1. linear is 0 or 1,
and floor is as in Exp.`},
	{"Arcsine", arcsine, `
Arcsine sets dst to 1 − 2θ/π − shift, for the angle θ between unit vectors with
near = ‖u − v‖² and far = ‖u + v‖². Any far from ¼ up gives the same result.`},
	{"ReluLayer", reluLayer, `
ReluLayer takes near, as in Arcsine, and the neural tangent kernel of two unit
vectors through one wide layer of ReLUs, in place.`},
	{"Exponential", exponential, `
Exponential sets dst to amplitude·(2^(scale·src) − shift), with floor as in Exp.
The result is not finite if src is not, or if the power overflows or nearly so.`},
	{"Bilinear", bilinear, `
Bilinear sets dst to ofBoth·k·l + ofK·k + ofL·l − shift, entry by entry.`},
}
