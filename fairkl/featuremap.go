package fairkl

import (
	"cmp"
	"io"

	"github.com/fairkl/fairkl-go/internal/api"
	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/features"
)

// FeatureMap maps each row to features whose dot products approximate a kernel.
// Make one with [NewStructuredMap], [NewFourierMap], [FourierMapFrom],
// [NewNystromMap], [NewSignMap] or [LoadFeatureMap]. It never changes, and is safe
// from many goroutines.
type FeatureMap[F Float] struct {
	built  features.Map[F]
	kernel Kernel // zero if it is not known
}

func (m *FeatureMap[F]) check(name string) error {
	if m == nil || m.built == nil {
		return check.Fail(ErrParameter, "%s is a nil or zero FeatureMap; make one with a function such as NewStructuredMap", name)
	}
	return nil
}

// takes checks that m is a map, and for rows as wide as those of x.
func (m *FeatureMap[F]) takes(name string, x check.Input[F]) error {
	if inputs, _ := m.Dims(); x.Cols != inputs {
		return cmp.Or(m.check(name), check.Fail(ErrShape, "%s has %d columns but %s's input has %d", x.Name, x.Cols, name, inputs))
	}
	return nil
}

// Dims returns the number of columns that the map takes, and that it gives.
func (m *FeatureMap[F]) Dims() (inputs, count int) {
	if m.check("") != nil {
		return 0, 0
	}
	return m.built.Dims()
}

// Transform returns the features of each row of x. A row has the same features
// alone as in any batch. With [Into], a small batch allocates nothing.
func (m *FeatureMap[F]) Transform(x Matrix[F], opts ...Option) (_ Matrix[F], err error) {
	in := []check.Input[F]{check.Named("x", x)}
	c, err := begin(opts, in, m.takes("the map", in[0]))
	if err != nil {
		return Matrix[F]{}, err
	}
	defer c.End(&err)
	_, count := m.Dims()
	return c.fill(x.Rows, count, func(dst dense.Matrix[F]) error { return m.built.Transform(c.Engine, dst, x.view()) })
}

// Save writes the map as a .npz file, which NumPy opens and which
// [LoadFeatureMap] reads in this and every later release. A Nyström map whose
// kernel has a caller's function in it cannot be saved: [ErrParameter].
func (m *FeatureMap[F]) Save(w io.Writer) error {
	if err := m.check("the map"); err != nil {
		return err
	}
	file := m.built.File()
	if m.kernel.check() == nil {
		if err := api.PutKernel(file, "kernel", m.kernel); err != nil {
			return err
		}
	}
	return file.Write(w)
}

// LoadFeatureMap reads what [FeatureMap.Save] wrote. The map gives the same features,
// bit for bit on the same back end, and F may differ from the type that was saved.
// A map that the command saved with --standardize scales its rows as the command does.
// A file that is damaged, newer or above the [MemoryLimit] gives [ErrFile].
func LoadFeatureMap[F Float](r io.Reader, opts ...Option) (_ *FeatureMap[F], err error) {
	c, err := begin[F](opts, nil)
	if err != nil {
		return nil, err
	}
	defer c.End(&err)
	file, err := c.Read(r, features.Version, features.Kinds...)
	if err != nil {
		return nil, err
	}
	m := new(FeatureMap[F])
	if file.Has("kernel") || file.Kind() == features.NystromKind {
		if m.kernel = getKernel(file, "kernel"); m.kernel.recipe().HasMedian() {
			file.Failf("its kernel, %v, has no bandwidth", m.kernel)
		}
	}
	switch file.Kind() {
	case features.StructuredKind:
		m.built = features.LoadStructured[F](file)
	case features.NystromKind:
		m.built, err = features.LoadNystrom[F](c.Engine, file, m.kernel.recipe().Spec())
	default:
		m.built = features.LoadLayer[F](file)
	}
	m.built = features.LoadScaling(file, m.built)
	if err := cmp.Or(file.Err(), err); err != nil {
		return nil, err
	}
	return m, nil
}
