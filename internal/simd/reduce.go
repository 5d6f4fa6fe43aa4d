package simd

import "github.com/fairkl/fairkl-go/internal/dense"

func sum[T dense.Float](total []float64, src dense.Matrix[T]) {
	for i := range src.Rows {
		var sum float64
		for _, x := range src.Row(i) {
			sum += float64(x)
		}
		total[0] += sum
	}
}

func margins[T dense.Float](src dense.Matrix[T], rows []float64, cols []T) {
	for i := range src.Rows {
		var sum float64
		for j, x := range src.Row(i) {
			sum += float64(x)
			cols[j] += x
		}
		rows[i] += sum
	}
}

func moments[T dense.Float](k dense.Matrix[T], kRows []float64, kCols []T, l dense.Matrix[T], lRows []float64, lCols []T, products []float64) {
	shiftedMoments(k, kRows, kCols, l, lRows, lCols, products, 0, 0)
}

func shiftedMoments[T dense.Float](k dense.Matrix[T], kRows []float64, kCols []T, l dense.Matrix[T], lRows []float64, lCols []T, products []float64, kShift, lShift T) {
	for i := range k.Rows {
		var kSum, lSum, kl, kk, ll float64
		other := l.Row(i)
		for j, entry := range k.Row(i) {
			ofK, ofL := entry-kShift, other[j]-lShift
			kCols[j] += ofK
			lCols[j] += ofL
			x, y := float64(ofK), float64(ofL)
			kSum, lSum, kl, kk, ll = kSum+x, lSum+y, kl+x*y, kk+x*x, ll+y*y
		}
		kRows[i] += kSum
		lRows[i] += lSum
		products[0] += kl
		products[1] += kk
		products[2] += ll
	}
}

func accumulate[T dense.Float](dst []float64, src dense.Matrix[T]) {
	for i := range src.Rows {
		for j, x := range src.Row(i) {
			dst[j] += float64(x)
		}
	}
}

func matVec[T dense.Float](dst []float64, a dense.Matrix[T], x []T) {
	for i := range a.Rows {
		var sum float64
		for j, entry := range a.Row(i) {
			sum += float64(entry) * float64(x[j])
		}
		dst[i] += sum
	}
}

func vecMat[T dense.Float](dst, x []T, a dense.Matrix[T]) {
	for i, factor := range x[:a.Rows] {
		for j, entry := range a.Row(i) {
			dst[j] += factor * entry
		}
	}
}

func extremes[T dense.Float](src dense.Matrix[T]) (least, greatest T) {
	least, greatest = src.Data[0], src.Data[0]
	for i := range src.Rows {
		for _, x := range src.Row(i) {
			if poison := x * 0; poison != 0 {
				return poison, poison
			} else if x < least {
				least = x
			} else if x > greatest {
				greatest = x
			}
		}
	}
	return least, greatest
}
