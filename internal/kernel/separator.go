package kernel

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// A separator finds the effects in the Gram matrix of r.x.
type separator func(r request[float64]) (effects, error)

// separator returns nil if s has no margins that are worth taking out on rows like these.
func (s Spec) separator(like dense.Matrix[float64]) separator {
	switch {
	case s.Kind == Gaussian:
		return s.gaussianSeparator(like)
	case s.Kind == General && s.form.separate != nil:
		return s.form.separate(like)
	case s.Kind == General, s.IsConstant():
		return nil
	}
	if products := identity.separator(like); products != nil {
		return s.polynomialOf(products)
	}
	return nil
}

func (s Spec) polynomialOf(products separator) separator {
	return func(r request[float64]) (effects, error) {
		base, err := products(r)
		if err != nil {
			return effects{}, err
		}
		base = base.scaled(r.Arena, s.Scale)
		base.level += s.Coef0
		return base.power(r.Arena, s.Degree), nil
	}
}

// levelOnly takes out a typical entry, and no margins.
func (s Spec) levelOnly(like dense.Matrix[float64]) separator {
	survey := NewSurvey(s, like, like)
	return func(r request[float64]) (effects, error) {
		k, err := request[float64]{r.Call, s, r.x, r.x, r.fault}.build()
		if err != nil {
			return effects{}, err
		}
		k.SubtractTypical(r.Arena, survey)
		return effects{survey.Typical, engine.Zeros[float64](r.Arena, r.x.Rows), inPlace(k)}, nil
	}
}

// joined is the separator of a function of some kernels.
func joined(like dense.Matrix[float64], join func(request[float64], []effects) (effects, error), parts ...Spec) separator {
	separators, worthwhile := make([]separator, len(parts)), false
	for i, part := range parts {
		if separators[i] = part.separator(like); separators[i] != nil {
			worthwhile = true
		} else {
			separators[i] = part.levelOnly(like)
		}
	}
	if !worthwhile {
		return nil
	}
	return func(r request[float64]) (_ effects, err error) {
		found := make([]effects, len(parts))
		for i, separate := range separators {
			if found[i], err = separate(r); err != nil {
				return effects{}, err
			}
		}
		return join(r, found)
	}
}

// huddled is how far most rows may lie from o, relative to its length or to σ, for margins about o to be of use.
const huddled = 0.25

// huddle returns the median of a few rows' features, and their median distance from it.
func (phi featureMap) huddle(rows [][]float64) (origin []float64, radius float64) {
	origin = phi.median(rows)
	distances := make([]float64, len(rows))
	for i, row := range rows {
		distances[i] = floats.Distance(phi.of(row), origin, 2)
	}
	slices.Sort(distances)
	return origin, distances[len(rows)/2]
}

// huddlesWithin returns that median, and whether that distance is below a share of its length.
func (phi featureMap) huddlesWithin(rows [][]float64, share float64) (origin []float64, within bool) {
	origin, radius := phi.huddle(rows)
	return origin, radius < share*floats.Norm(origin, 2)
}

func (phi featureMap) separator(like dense.Matrix[float64]) separator {
	origin, within := phi.huddlesWithin(fewRows(like), huddled)
	if !within {
		return nil
	}
	return phi.separatorAbout(origin)
}

// separatorAbout writes (o + u)·(o + v) as o·o + o·u + o·v + u·v.
func (phi featureMap) separatorAbout(origin []float64) separator {
	return func(r request[float64]) (effects, error) {
		u, err := mapRows[float64](r, r.x, phi.less(origin))
		if err != nil {
			return effects{}, err
		}
		margins := engine.Zeros[float64](r.Arena, u.Rows)
		for i := range margins {
			simd.For[float64]().MatVec(margins[i:], u.View(i, 0, 1, u.Cols), origin)
		}
		products, err := engine.NewProduct(r.Call, u, u, engine.Plain[float64](r.Arena, u.Cols))
		return effects{floats.Dot(origin, origin), margins, products.Fill}, err
	}
}

// mayHuddle spares a Gaussian the medians of wide rows. If most of the few rows
// huddle, two that follow one another in a circle are within a diameter.
func (s Spec) mayHuddle(like dense.Matrix[float64]) bool {
	const diameter = 2 * huddled
	count := min(like.Rows, few)
	for k := range count {
		if exponent(s, like.Row(k*like.Rows/count), like.Row((k+1)%count*like.Rows/count)) >= -rate*diameter*diameter {
			return true
		}
	}
	return false
}

func (s Spec) gaussianSeparator(like dense.Matrix[float64]) separator {
	if s.Lift != 0 || !s.mayHuddle(like) {
		return nil
	}
	origin, radius := identity.huddle(fewRows(like))
	if !(radius < huddled*s.Sigma) {
		return nil
	}
	offsets := featureMap{perColumn: 1, write: func(dst, x []float64) error {
		const beyondReach = 0x1p200 // where all that counts is that u·v stays finite
		for j, entry := range x {
			if dst[j] = (entry - origin[j]) / s.Sigma; math.Abs(dst[j]) > beyondReach {
				dst[j] = math.Copysign(beyondReach, dst[j])
			}
		}
		return nil
	}}
	return func(r request[float64]) (effects, error) {
		u, err := mapRows[float64](r, r.x, offsets)
		if err != nil {
			return effects{}, err
		}
		exponent, err := halfSquares(r, u)
		if err != nil {
			return effects{}, err
		}
		return s.exponentOf(r, exponent)
	}
}

// exponentOf returns the effects of s, which is e^exponent.
func (s Spec) exponentOf(r request[float64], exponent effects) (effects, error) {
	entries, err := r.part(s, r.x, r.x)
	return exponent.exp(r.Arena, entries), err
}

// halfSquares returns −‖u − v‖²/2 as −‖u‖²/2 − ‖v‖²/2 + u·v.
func halfSquares(r request[float64], u dense.Matrix[float64]) (effects, error) {
	products, err := engine.NewProduct(r.Call, u, u, engine.Plain[float64](r.Arena, u.Cols))
	floats.Scale(-0.5, products.A.Norms)
	return effects{0, products.A.Norms, products.Fill}, err
}
