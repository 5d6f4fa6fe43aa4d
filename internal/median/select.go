package median

import (
	"math"
	"math/bits"
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
)

// selectRanks returns the values of two ranks that are equal or adjacent. No value
// is negative. A sample tells between which two values to look, as in Floyd and
// Rivest's method, and one pass on all threads keeps only what lies there.
func selectRanks[T dense.Float](c engine.Call, values []T, lowRank, highRank int) (low, high T, err error) {
	defer c.Arena.Rewind(c.Arena.Mark())
	const leastSifted = 2048
	if len(values) >= leastSifted {
		edges, err := edgesAround(c, values, lowRank)
		if err != nil {
			return 0, 0, err
		}
		s, err := sift(c, values, edges)
		if err != nil {
			return 0, 0, err
		}
		if s.below[0] <= lowRank && highRank < s.upTo[1] && len(s.between) < len(values)/2 {
			// One copy of each edge stands for all of them.
			place := func(rank int) int { return min(max(rank-s.upTo[0]+1, 0), len(s.between)+1) }
			return selectRanks(c, append(s.between, edges[:]...), place(lowRank), place(highRank))
		}
	}
	low, high = selectByDigits(append(engine.Take[T](c.Arena, len(values))[:0], values...), lowRank, highRank)
	return low, high, nil
}

// edgesAround returns two finite values that very likely have a rank between them.
func edgesAround[T dense.Float](c engine.Call, values []T, rank int) (edges [2]T, err error) {
	n := float64(len(values))
	sample := engine.Take[T](c.Arena, int(math.Cbrt(n*n)/3))
	for k := range sample {
		sample[k] = values[engine.SampleIndex(k, len(values))]
	}
	size := float64(len(sample))
	slack := 1.75 * math.Sqrt(size) // 3.5 standard errors
	for e, offset := range [2]float64{-slack, slack} {
		place := min(max(int(float64(rank)/n*size+offset), 0), len(sample)-1)
		if edges[e], _, err = selectRanks(c, sample, place, place); err != nil {
			break
		}
		edges[e] = min(edges[e], T(engine.MaxOf[T]()))
	}
	return edges, err
}

// selectByDigits is selectRanks for few values, or a sample that has misled. It
// overwrites them. Each round counts them into buckets by their leading bits and
// keeps the bucket with the rank, which is linear whatever the ties.
func selectByDigits[T dense.Float](values []T, lowRank, highRank int) (low, high T) {
	const bucketBits, fewEnoughToSort = 8, 16
	for len(values) > fewEnoughToSort {
		least, greatest := engine.Extremes(values)
		if least != least { // some are infinite
			least, greatest = slices.Min(values), slices.Max(values)
		}
		if least == greatest {
			return least, least
		}
		base := dense.Bits(least)
		shift := max(bits.Len64(dense.Bits(greatest)-base)-bucketBits, 0) & 63
		var counts [1 << bucketBits]int32
		for _, v := range values {
			counts[(dense.Bits(v)-base)>>shift%uint64(len(counts))]++
		}
		bucket := uint64(0)
		for ; lowRank >= int(counts[bucket]); bucket++ {
			lowRank, highRank = lowRank-int(counts[bucket]), highRank-int(counts[bucket])
		}
		if highRank == int(counts[bucket]) {
			// The ranks straddle the end of the bucket.
			low, high = least, greatest
			for _, v := range values {
				if (dense.Bits(v)-base)>>shift <= bucket {
					low = max(low, v)
				} else {
					high = min(high, v)
				}
			}
			return low, high
		}
		kept := 0
		for _, v := range values {
			if values[kept] = v; (dense.Bits(v)-base)>>shift == bucket {
				kept++
			}
		}
		values = values[:kept]
	}
	slices.Sort(values)
	return values[lowRank], values[highRank]
}
