package engine

// Chunks returns depth of p's columns from column k on, where a chunk starts.
// They end with a chunk too. Norms is not valid for them.
func (p Packed[T]) Chunks(k, depth int) Packed[T] {
	p.data, p.Depth = p.data[k*p.padded:], depth
	return p
}
