package median

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
)

// bracket returns the values that lie near a rank and the next, and how many come
// before them. A sample tells where to look, and one pass on all threads does the rest.
func bracket[T dense.Float](c engine.Call, values []T, rank int) (near []T, before int, err error) {
	const sampleSize, slack, taskValues = 2048, 96, 1 << 15 // the slack is over 4 standard errors
	if len(values) < taskValues {
		return values, 0, nil
	}
	var edges [2]uint64
	for e, offset := range [2]int{-slack, slack} {
		sample := engine.Take[T](c.Arena, sampleSize)
		for k := range sample {
			sample[k] = values[engine.SampleIndex(k, len(values))]
		}
		place := min(max(int(int64(rank)*sampleSize/int64(len(values)))+offset, 0), sampleSize-1)
		edge, _ := selectAdjacent(sample, place, place)
		edges[e] = key(edge)
	}
	found := engine.Take[T](c.Arena, len(values))
	near = found[:0]
	err = engine.Reduce(c.Aside(), engine.Work{Tasks: engine.Pieces(len(values), taskValues), Cycles: 2 * float64(len(values))}, 2, engine.Funcs{
		Func: func(t engine.Task) {
			from := t.Index * taskValues
			below, kept := keepBetween(found[from:], values[from:min(from+taskValues, len(values))], edges[0], edges[1])
			t.Sums[0], t.Sums[1] = float64(below), float64(kept)
		},
		Then: func(t engine.Task) {
			before, near = before+int(t.Sums[0]), append(near, found[t.Index*taskValues:][:int(t.Sums[1])]...)
		},
	})
	if rank < before || rank+1 >= before+len(near) {
		return values, 0, err
	}
	return near, before, err
}

func keepBetween[T dense.Float](dst, values []T, low, high uint64) (below, kept int) {
	for _, v := range values {
		offset := key(v) - low
		below += int(offset >> 63)
		if dst[kept] = v; offset <= high-low {
			kept++
		}
	}
	return below, kept
}

// selectAdjacent returns the values of two ranks that are equal or adjacent.
// It overwrites values, none of which may be negative.
//
// Such numbers sort as their bits do. Each round counts them into buckets and
// keeps the bucket with the rank, which is linear whatever the ties.
func selectAdjacent[T dense.Float](values []T, lowRank, highRank int) (low, high T) {
	const bucketBits, fewEnoughToSort = 11, 64
	for len(values) > fewEnoughToSort {
		least, greatest := engine.Extremes(values)
		if least != least { // some are infinite
			least, greatest = slices.Min(values), slices.Max(values)
		}
		if least == greatest {
			return least, least
		}
		base := key(least)
		shift := max(bits.Len64(key(greatest)-base)-bucketBits, 0) & 63
		var counts [1 << bucketBits]int32
		for _, v := range values {
			counts[(key(v)-base)>>shift%uint64(len(counts))]++
		}
		bucket := uint64(0)
		for ; lowRank >= int(counts[bucket]); bucket++ {
			lowRank, highRank = lowRank-int(counts[bucket]), highRank-int(counts[bucket])
		}
		if highRank == int(counts[bucket]) {
			// The ranks straddle the end of the bucket.
			low, high = least, greatest
			for _, v := range values {
				if (key(v)-base)>>shift <= bucket {
					low = max(low, v)
				} else {
					high = min(high, v)
				}
			}
			return low, high
		}
		kept := 0
		for _, v := range values {
			if values[kept] = v; (key(v)-base)>>shift == bucket {
				kept++
			}
		}
		values = values[:kept]
	}
	slices.Sort(values)
	return values[lowRank], values[highRank]
}

func key[T dense.Float](v T) uint64 {
	if unsafe.Sizeof(v) == 4 {
		return uint64(*(*uint32)(unsafe.Pointer(&v)))
	}
	return *(*uint64)(unsafe.Pointer(&v))
}
