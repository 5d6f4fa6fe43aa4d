package statistic

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
)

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
