package simd

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/cpuid/v2"

	"github.com/fairkl/fairkl-go/asm"
)

// expected, if set, is the back end that start-up must choose, and the only one
// tested. go test's cache notices a variable only if it is read during a test.
func expected() string { return os.Getenv("FAIRKL_EXPECT_BACKEND") }

// onBackends runs a test's two instances on every back end that can run here.
func onBackends(t *testing.T, single func(*testing.T, *asm.Routines[float32]), double func(*testing.T, *asm.Routines[float64])) {
	backends := Available()
	if expected() != "" {
		backends = slices.DeleteFunc(backends, func(b *asm.Backend) bool { return b.Name != expected() })
	}
	if len(backends) == 0 {
		t.Fatal(expected(), "cannot run here")
	}
	for _, b := range backends {
		t.Run(b.Name+"/float32", func(t *testing.T) { single(t, &b.Float32) })
		t.Run(b.Name+"/float64", func(t *testing.T) { double(t, &b.Float64) })
	}
}

func TestStartUpChoice(t *testing.T) {
	want := cmp.Or(expected(), os.Getenv(Variable), Available()[0].Name)
	name, err := Active()
	if err != nil || !strings.EqualFold(name, want) {
		t.Fatalf("start-up chose %s with error %v, want %s", name, err, want)
	}
	t.Log("start-up chose", name)
}

func TestFeatureNamesParse(t *testing.T) {
	for _, b := range assembled {
		for _, name := range b.Features {
			if cpuid.ParseFeature(name) == cpuid.UNKNOWN {
				t.Errorf("%s needs %s, which cpuid does not know", b.Name, name)
			}
		}
	}
}

func restore(b *asm.Backend, err error) { active, refusal = b, err }

func TestUseSwitchesRoutines(t *testing.T) {
	defer restore(active, refusal)
	for _, b := range Available() {
		Use(strings.ToUpper(b.Name))
		if name, err := Active(); name != b.Name || err != nil || For[float32]() != &b.Float32 || For[float64]() != &b.Float64 {
			t.Errorf("asking for %s gave %s and error %v", b.Name, name, err)
		}
	}
}

func TestAbsentBackendIsRefused(t *testing.T) {
	for _, name := range []string{"avx512", "avx2", "neon", "sse9"} {
		if !slices.ContainsFunc(Available(), func(b *asm.Backend) bool { return b.Name == name }) {
			checkRefused(t, name)
		}
	}
}

func TestEveryFeatureIsRequired(t *testing.T) {
	for _, b := range assembled {
		for _, missing := range b.Features {
			t.Run(b.Name+" without "+missing, func(t *testing.T) {
				defer func(real cpuid.CPUInfo) { cpuid.CPU = real }(cpuid.CPU)
				for _, name := range b.Features {
					cpuid.CPU.Enable(cpuid.ParseFeature(name))
				}
				if chosen, err := choose(b.Name); chosen != b {
					t.Fatal("refused with every feature: ", err)
				}
				cpuid.CPU.Disable(cpuid.ParseFeature(missing))
				if chosen, _ := choose(""); chosen == b {
					t.Error("it is still the default")
				}
				checkRefused(t, b.Name)
			})
		}
	}
}

func checkRefused(t *testing.T, name string) {
	defer restore(active, refusal)
	Use(name)
	if _, err := Active(); err == nil || !strings.Contains(err.Error(), Variable+` is "`+name+`"`) {
		t.Errorf("asking for %s gave error %v", name, err)
	}
	if active != &generic {
		t.Errorf("asking for %s would run %s", name, active.Name)
	}
}
