package learn

import (
	"math"

	"github.com/fairkl/fairkl-go/internal/engine"
)

// ranking keeps the places with the highest scores offered, best first. In a tie the earlier offer wins.
type ranking struct {
	scores []float64
	places []int
}

// newRanking has room for len(places). Those that are never taken stay −1.
func newRanking(a *engine.Arena, places []int) ranking {
	scores := engine.Take[float64](a, len(places))
	for i := range places {
		scores[i], places[i] = math.Inf(-1), -1
	}
	return ranking{scores, places}
}

// bar is the score to beat.
func (r *ranking) bar() float64 { return r.scores[len(r.scores)-1] }

// insert takes a score above the bar.
func (r *ranking) insert(score float64, place int) {
	i := len(r.scores) - 1
	for ; i > 0 && r.scores[i-1] < score; i-- {
		r.scores[i], r.places[i] = r.scores[i-1], r.places[i-1]
	}
	r.scores[i], r.places[i] = score, place
}
