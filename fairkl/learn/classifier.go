package learn

import (
	"slices"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/engine"
)

// classes is the distinct labels, in rising order.
type classes []int

// encode returns the classes, and the place of each label among them.
func encode(labels []int) (cl classes, codes []int) {
	cl = slices.Clone(slices.Compact(slices.Sorted(slices.Values(labels))))
	codes = make([]int, len(labels))
	for i, label := range labels {
		codes[i], _ = slices.BinarySearch(cl, label)
	}
	return cl, codes
}

// classifier chooses a class by the values of an expansion.
type classifier[F fairkl.Float] struct {
	expansion[F]
	classes
}

// newClassifier returns the classifier with all scores 0, and the encoded labels.
func newClassifier[F fairkl.Float](c call[F], k fairkl.Kernel, x fairkl.Matrix[F], labels []int, scores func(classes) int) (m classifier[F], codes []int, err error) {
	if err := sameRows(x.Rows, "labels", len(labels)); err != nil {
		return m, nil, err
	}
	if m.classes, codes = encode(labels); len(m.classes) < 2 {
		return m, nil, check.Fail(fairkl.ErrParameter, "every label is %d, but a classifier needs two classes", labels[0])
	}
	if err := c.Fits(x.Rows, scores(m.classes)); err != nil {
		return m, nil, err
	}
	s, err := newSample(c, k, x)
	m.expansion = s.expand(scores(m.classes))
	return m, codes, err
}

// predict returns, for each row of x, the class that choose picks by its scores.
func (m classifier[F]) predict(x fairkl.Matrix[F], opts []fairkl.Option, choose func(scores []F) int) ([]int, error) {
	return run(opts, inputs(x), m.accepts("x", x), func(c call[F]) ([]int, error) {
		if err := c.Fits(x.Rows, len(m.bias)); err != nil {
			return nil, err
		}
		scores, labels := engine.TakeMatrix[F](c.Engine.Arena, x.Rows, len(m.bias)), make([]int, x.Rows)
		if err := m.fill(c, scores, x); err != nil {
			return nil, err
		}
		for i := range labels {
			labels[i] = m.classes[choose(scores.Row(i))]
		}
		return labels, nil
	})
}

// oneEach is a score for each class, but for the first of two, whose score is 0.
func oneEach(cl classes) int {
	if len(cl) == 2 {
		return 1
	}
	return len(cl)
}

// highest returns the class with the highest of oneEach's scores, the first in a tie.
func highest[F fairkl.Float](scores []F) int {
	if len(scores) == 1 && scores[0] > 0 {
		return 1
	}
	return slices.Index(scores, slices.Max(scores))
}
