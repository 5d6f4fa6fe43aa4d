package statistic

import (
	"math"
	"math/bits"

	"github.com/fairkl/fairkl-go/internal/engine"
)

// A statistic of K with its rows in one order and L with its rows in another is
// that of one permutation. So p orders of K and q of L give p·q permutations, for
// p + q evaluations of a kernel matrix and one matrix product.
//
// The test stays exact. Under the null hypothesis the given orders are as random
// as the drawn ones, so no cell of the p × q grid differs from any other, and the
// observed one's rank is uniform. Any two cells' permutations are independent, so
// the p-value varies between seeds just as it would if all were drawn afresh.

// plan is how permutations are drawn: in rounds, each a grid of orders.
type plan struct {
	n, rounds int
	orders    [2]int // of each side, in a round
	cycles    float64
}

// costs are the cycles that each order of either side takes, and each cell.
type costs struct {
	order [2]float64
	cell  float64
}

// newPlan finds the cheapest grid for the observed cell and count more, with at
// most the given orders of each side in a round.
func newPlan(n, count int, most [2]int, cost costs) (best plan) {
	best.cycles = math.Inf(1)
	cells := count + 1
	for p := 1; p <= min(most[0], cells); p++ {
		rounds := engine.Pieces(cells, p*most[1])
		q := engine.Pieces(cells, p*rounds)
		if cycles := float64(rounds) * (float64(p)*cost.order[0] + float64(q)*cost.order[1] + float64(p*q)*cost.cell); cycles < best.cycles {
			best = plan{n, rounds, [2]int{p, q}, cycles}
		}
	}
	return best
}

// ordersThatFit returns how many orders of so many bytes a round may keep, of those wanted.
func ordersThatFit(wanted, least int, bytes float64) int {
	const room = 48 << 20
	return int(max(min(float64(wanted), room/bytes), float64(least)))
}

// run has measure write the cells of each round, row by row, and returns the
// observed cell and then the request's number of others.
func (p plan) run(c engine.Call, r Request, measure func(c engine.Call, orders [2][][]int32, cells []float64) error) ([]float64, error) {
	given := engine.Indices(c.Arena, p.n)
	for i := range given {
		given[i] = int32(i)
	}
	var orders [2][][]int32
	for s := range orders {
		for range p.orders[s] {
			orders[s] = append(orders[s], engine.Indices(c.Arena, p.n))
		}
	}
	size, all := p.orders[0]*p.orders[1], p.orders[0]+p.orders[1]
	cells, mark := make([]float64, p.rounds*size), c.Arena.Mark()
	for round := range p.rounds {
		c.Arena.Rewind(mark)
		part := c.Part(float64(round)/float64(p.rounds), float64(round+1)/float64(p.rounds))
		err := engine.Each(part.Aside(), engine.Work{Tasks: all, Cycles: float64(all) * 6 * float64(p.n)}, engine.Func(func(t engine.Task) {
			s, k := 0, t.Index
			if k >= p.orders[0] {
				s, k = 1, k-p.orders[0]
			}
			if copy(orders[s][k], given); round > 0 || k > 0 {
				shuffle(orders[s][k], r.seed, 1+round*all+t.Index)
			}
		}))
		if err == nil {
			err = measure(part, orders, cells[round*size:][:size])
		}
		if err != nil {
			return nil, err
		}
	}
	shuffle(cells[1:], r.seed, 0) // the spare cells must be left out at random
	return cells[:1+r.permutations], nil
}

// shuffle is Fisher and Yates's, on one of a seed's SplitMix64 streams.
func shuffle[V any](values []V, seed uint32, stream int) {
	const goldenRatio = 0x9e3779b97f4a7c15
	state := mix(uint64(seed)<<32 | uint64(stream))
	// What is left of a random word after one draw serves for the next, with a bias of n²/2⁶⁴.
	for i := len(values) - 1; i > 0; i -= 2 {
		state += goldenRatio
		j, rest := bits.Mul64(mix(state), uint64(i+1))
		k, _ := bits.Mul64(rest, uint64(i))
		values[i], values[j] = values[j], values[i]
		values[i-1], values[k] = values[k], values[i-1]
	}
}

func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}
