// Command model runs the assembled inner loops through llvm-mca's models of
// processors. It fails if a micro-kernel spills, or falls short of the rate
// that its arithmetic alone would allow.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/fairkl/fairkl-go/gen/neon"
	"github.com/fairkl/fairkl-go/gen/vec"
	"github.com/fairkl/fairkl-go/gen/x86"
)

const leastShare = 0.9

// processor is a model, by LLVM's name, with the back end that it would run.
type processor struct {
	name   string
	target vec.Target
}

var processors = []processor{
	{"skylake-avx512", x86.AVX512},
	{"sapphirerapids", x86.AVX512},
	{"znver4", x86.AVX512},
	{"neoverse-n1", neon.Target},
	{"neoverse-v2", neon.Target},
}

func main() {
	log.SetFlags(0)
	programs := map[string]*string{
		"amd64": flag.String("amd64", "", "a linux/amd64 `program` that links the routines"),
		"arm64": flag.String("arm64", "", "the same `program` for linux/arm64"),
	}
	flag.Parse()

	fmt.Println("Modelled, not measured. Micro-kernels: share of the arithmetic's peak. Maps: cycles per element.")
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "processor\tback end\ttype\tDot\tSquaredDistance\tExp\tCos")
	var failures error
	for _, p := range processors {
		for _, element := range []vec.Type{vec.Float32, vec.Float64} {
			cells := []string{p.name, p.target.Name, element.Name}
			for _, routine := range routines {
				name := fmt.Sprint(routine.name, 8*element.Size)
				body, err := mainLoop(*programs[p.target.Arch], p.target, name)
				if err != nil {
					log.Fatal(err)
				}
				cell, err := routine.judge(p, element, body)
				if cells = append(cells, cell); err != nil {
					failures = errors.Join(failures, fmt.Errorf("%s on %s: %w", name, p.name, err))
				}
			}
			fmt.Fprintln(table, strings.Join(cells, "\t"))
		}
	}
	if err := errors.Join(table.Flush(), failures); err != nil {
		log.Fatal(err)
	}
}

var routines = []struct {
	name  string
	judge func(processor, vec.Type, loop) (cell string, err error)
}{
	{"dot", shareOfPeak(false)},
	{"squaredDistance", shareOfPeak(true)},
	{"exp", cyclesPerElement},
	{"cos", cyclesPerElement},
}

// shareOfPeak compares a micro-kernel with as many FMAs, each after a
// subtraction if it subtracts, that wait for nothing but their ports.
func shareOfPeak(subtracts bool) func(processor, vec.Type, loop) (string, error) {
	return func(p processor, element vec.Type, body loop) (string, error) {
		if body.count(store)+body.count(stack) > 0 {
			return "spills", errors.New("the inner loop stores, or uses the stack")
		}
		actual, err := simulate(p, body)
		if err != nil {
			return "", err
		}
		ideal, err := simulate(p, arithmetic(p.target, element, body.count(fma), subtracts))
		if err != nil {
			return "", err
		}
		share := ideal.bound / actual.cycles
		if !(share >= leastShare) {
			err = fmt.Errorf("%.1f cycles a turn, where its arithmetic needs %.1f", actual.cycles, ideal.bound)
		}
		return fmt.Sprintf("%.0f%%", 100*share), err
	}
}

func cyclesPerElement(p processor, element vec.Type, body loop) (string, error) {
	actual, err := simulate(p, body)
	return fmt.Sprintf("%.2f", actual.cycles/float64(body.count(store)*p.target.VectorBytes/element.Size)), err
}
