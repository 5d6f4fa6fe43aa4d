package simd

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/fairkl/fairkl-go/asm"
	"github.com/fairkl/fairkl-go/internal/dense"
)

// shapes takes each dimension through every length, with the others at random.
func shapes(random *rand.Rand, lanes int) (all []shape) {
	const unrolling = 8 // the most rows, vectors or steps of depth in a turn of any loop
	const longest = 2*unrolling + 3
	add := func(rows, cols, depth int) { all = append(all, shape{rows, cols, depth, rows % 4 * lanes}) }
	for n := range longest + 1 {
		add(n, 1+random.IntN(longest*lanes), 1+random.IntN(longest))
		add(1+random.IntN(longest), 1+random.IntN(unrolling*lanes), n)
	}
	for cols := range longest*lanes + 1 {
		add([]int{1, 1, 2, 5}[random.IntN(4)], cols, 1+random.IntN(5))
	}
	return all
}

func TestRoutinesMatchTwins(t *testing.T) {
	onBackends(t, matchTwins[float32], matchTwins[float64])
}

func matchTwins[T dense.Float](t *testing.T, routines *asm.Routines[T]) {
	for name, test := range testers[T]() {
		t.Run(name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			var got, want []float64 // reused, because garbage is slow under emulation
			for _, placement := range placements {
				for _, shape := range shapes(random, routines.Lanes) {
					if err := compare(test, routines, shape, placement, &got, &want); err != nil {
						t.Fatalf("%+v, %s: %v", shape, placement, err)
					}
				}
			}
		})
	}
}

func compare[T dense.Float](test tester[T], routines *asm.Routines[T], shape shape, placement placement, got, want *[]float64) error {
	subject := trial[T]{Routines: routines, shape: shape, arena: arena{placement: placement}}
	twin := subject
	twin.Routines = Of[T](&generic)
	if err := twin.run(test, want); err != nil {
		return fmt.Errorf("twin: %w", err)
	}
	if err := subject.run(test, got); err != nil {
		return err
	}
	for i, x := range *want {
		if !(math.Abs((*got)[i]-x) <= subject.tolerance) {
			return fmt.Errorf("result %d of %d is %v, but the twin's is %v", i, len(*want), (*got)[i], x)
		}
	}
	return nil
}

func TestEveryRoutineHasTwinAndTester(t *testing.T) {
	for _, b := range append(slices.Clone(assembled), &generic) {
		checkComplete(t, b.Name, b.Float32)
		checkComplete(t, b.Name, b.Float64)
	}
}

func checkComplete[T dense.Float](t *testing.T, backend string, routines asm.Routines[T]) {
	tests := testers[T]()
	for field, value := range reflect.ValueOf(routines).Fields() {
		if value.IsZero() {
			t.Errorf("%s lacks %s for %T", backend, field.Name, T(0))
		}
		if value.Kind() == reflect.Func && tests[field.Name] == nil {
			t.Errorf("%s has no tester", field.Name)
		}
	}
}
