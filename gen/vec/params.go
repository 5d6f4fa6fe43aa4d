package vec

// Kind is what a parameter holds. T is the routine's element type.
type Kind string

// The kinds of parameter, spelled as in Go.
const (
	IntKind     Kind = "int"
	ScalarKind  Kind = "T"
	SliceKind   Kind = "[]T"
	DoublesKind Kind = "[]float64"
	WordsKind   Kind = "[]uint32"
	MatrixKind  Kind = "dense.Matrix[T]"
)

// Param is a parameter or a result of a routine.
type Param struct {
	Name string
	Kind Kind
}

const wordBytes = 8

// reserve places the next part of the argument frame, as Go's ABI0 does.
func (b Builder) reserve(name string, size int) Addr {
	offset := (b.FrameBytes + size - 1) / size * size
	b.FrameBytes = offset + size
	return Addr{Param: name, Offset: offset}
}

// IntParam declares an int parameter.
func (b Builder) IntParam(name string) Addr {
	b.Params = append(b.Params, Param{name, IntKind})
	return b.reserve(name, wordBytes)
}

// ScalarParam declares a parameter of the element type.
func (b Builder) ScalarParam(name string) Addr {
	b.Params = append(b.Params, Param{name, ScalarKind})
	return b.reserve(name, b.Type.Size)
}

// ScalarResult declares a result of the element type.
func (b Builder) ScalarResult(name string) Addr {
	if len(b.Results) == 0 {
		b.FrameBytes = (b.FrameBytes + wordBytes - 1) / wordBytes * wordBytes
	}
	b.Results = append(b.Results, Param{name, ScalarKind})
	return b.reserve(name, b.Type.Size)
}

// Slice is a slice parameter. Its parts are read from the frame where they
// are needed, which leaves the few integer registers to the inner loops.
type Slice struct {
	Len  Addr
	base Addr
	b    Builder
}

// SliceParam declares a slice of the element type.
func (b Builder) SliceParam(name string) Slice {
	b.Params = append(b.Params, Param{name, SliceKind})
	return b.slice(name)
}

// DoublesParam declares a slice of float64.
func (b Builder) DoublesParam(name string) Slice {
	b.Params = append(b.Params, Param{name, DoublesKind})
	return b.Double().slice(name)
}

// WordsParam declares a slice of uint32.
func (b Builder) WordsParam(name string) Slice {
	b.Params = append(b.Params, Param{name, WordsKind})
	return b.Single().slice(name)
}

func (b Builder) slice(name string) Slice {
	s := Slice{b: b, base: b.reserve(name+"_base", wordBytes), Len: b.reserve(name+"_len", wordBytes)}
	b.reserve(name+"_cap", wordBytes)
	return s
}

// Start returns a pointer to the first element.
func (s Slice) Start() Int { return s.b.Read(s.base) }

// Index returns a pointer to element i.
func (s Slice) Index(i Int) Int { return s.b.Index(s.Start(), i) }

// Matrix is a dense.Matrix parameter.
type Matrix struct {
	Rows, Cols Addr
	Data       Slice
	stride     Addr
}

// MatrixParam declares a matrix of the element type.
func (b Builder) MatrixParam(name string) Matrix {
	b.Params = append(b.Params, Param{name, MatrixKind})
	return Matrix{
		Rows:   b.reserve(name+"_Rows", wordBytes),
		Cols:   b.reserve(name+"_Cols", wordBytes),
		Data:   b.slice(name + "_Data"),
		stride: b.reserve(name+"_Stride", wordBytes),
	}
}

// Row returns a pointer to row i.
func (m Matrix) Row(i Int) Int {
	b := m.Data.b
	return m.Data.Index(b.Product(b.Read(m.stride), i))
}

// RowBytes returns the distance from one row to the next.
func (m Matrix) RowBytes() Int {
	b := m.Data.b
	return b.Times(b.Read(m.stride), b.Type.Size)
}
