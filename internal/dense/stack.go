package dense

// Stack is several matrices of one width, as if one below the other.
type Stack[T Float] []Matrix[T]

// Rows returns the number of rows in all matrices together.
func (s Stack[T]) Rows() (n int) {
	for i := range s {
		n += s[i].Rows
	}
	return n
}

// Cols returns their width.
func (s Stack[T]) Cols() int { return s[0].Cols }

// Locate returns the matrix that has row i, and the row's place in it.
func (s Stack[T]) Locate(i int) (*Matrix[T], int) {
	for i >= s[0].Rows {
		i, s = i-s[0].Rows, s[1:]
	}
	return &s[0], i
}

// Row returns row i without copying it.
func (s Stack[T]) Row(i int) []T {
	m, i := s.Locate(i)
	return m.Row(i)
}
