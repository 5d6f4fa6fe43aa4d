package statistic

import (
	"github.com/fairkl/fairkl-go/internal/archive"
)

// Put stores a comparison that is not empty.
func (a Comparison) Put(f *archive.File) {
	archive.PutMatrix(f, "products", a.Products)
	archive.PutVector(f, "norms", a.Norms)
	archive.PutVector(f, "exponents", a.Exponents)
}

// LoadComparison returns what Put stored, or leaves an error in f.
func LoadComparison(f *archive.File) Comparison {
	products := archive.Matrix[float64](f, "products", archive.Any, archive.Any)
	layers := products.Rows + products.Cols
	return Comparison{products, archive.Vector[float64](f, "norms", layers), archive.Vector[float64](f, "exponents", layers)}
}
