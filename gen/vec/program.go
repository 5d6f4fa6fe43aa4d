// Package vec is the vocabulary that every routine is written in.
//
// A routine calls a [Builder], which records a [Program] for one element type
// and one [Target] and assigns its registers. A back end then only has to
// spell each [Op].
package vec

// Type is an element type.
type Type struct {
	Name     string // in Go
	Size     int    // in bytes
	Fraction int    // bits below the exponent
	Bias     int    // of the exponent
}

// The element types that every routine is generated for.
var (
	Float32 = Type{"float32", 4, 23, 127}
	Float64 = Type{"float64", 8, 52, 1023}
)

// GroupBytes is the width within which all three instruction sets shuffle cheaply.
const GroupBytes = 16

// Target describes an instruction set as far as the routines need to know it.
type Target struct {
	Name     string   // of the package under asm/, and for FAIRKL_BACKEND
	Arch     string   // GOARCH
	Features []string // what the processor must have, by cpuid's names

	VectorBytes, VectorRegisters, IntRegisters int

	// The micro-kernel keeps TileRows × TileVectors accumulators.
	TileRows, TileVectors int

	// LoadStore says that arithmetic takes registers only, that constants are
	// stored a vector wide, that MulAdd and Select can overwrite only their
	// first argument, and that a factor of MulAdd may be a single lane.
	LoadStore bool
	// Masks says that there are mask registers, embedded broadcasts, and the
	// OpRemainder and OpScale instructions.
	Masks bool
}

// Op is an instruction of the vocabulary. Below, a, b and c are its Args.
type Op int

// The operations that a back end must spell.
const (
	OpLabel       Op = iota // Label:
	OpJump                  // goto Label
	OpJumpBelow             // if a < Imm goto Label
	OpJumpAtLeast           // if a >= Imm goto Label

	OpIntRead     // the integer or pointer at Addr
	OpIntAddress  // Addr itself
	OpIntConst    // Imm
	OpIntAdd      // a + b·Imm, for Imm of 1, 2, 4 or 8
	OpIntSub      // a − b
	OpIntMul      // a·b
	OpIntShift    // a·2^Imm, rounded down
	OpIntAnd      // a & Imm
	OpPrefetch    // start to fetch Addr into the second-level cache
	OpLoad        // the vector at Addr
	OpBroadcast   // the element at Addr, in every lane
	OpGather      // pieces of Imm bytes from a, a+b, a+2b, …
	OpStore       // a to Addr
	OpStream      // a to Addr, which is aligned, past the caches if the target must be told
	OpFence       // have earlier OpStreams arrive before any later store
	OpStoreFirst  // lane 0 of a to Addr
	OpMask        // make the all-ones lanes of a the active ones
	OpLoadMasked  // as OpLoad, for mask a of b lanes; the others are 0
	OpStoreMasked // as OpStore, for mask b of c lanes

	OpZero
	OpAdd
	OpSub
	OpDistance // |a − b|, on a LoadStore target
	OpMul
	OpDiv
	OpSqrt
	OpMulAdd // a + b·c, rounded once
	OpMin
	OpMax
	OpAnd
	OpOr
	OpXor
	OpAddWords  // a + b, as 32-bit integers
	OpShift     // the bits of each lane, left by Imm or right by −Imm
	OpRound     // to the nearest integer
	OpRemainder // a less the nearest integer
	OpScale     // b·2^a where a > c, else 0
	OpSelect    // a in the lanes of mask c, b in the others
	OpSpread    // a, which is one lane of a vector, in every lane
	OpZip       // interleave half Imm of each group of a and b
	OpSwap      // exchange neighbouring pieces of Imm bytes
	OpWiden     // half Imm of the float32 lanes of a, as float64
)

// Value is a variable of a program.
type Value struct {
	IsVector bool
	Register int

	Memory *Inst  // if set, the load that was folded into this value's one use
	Vector *Value // if set, this value is only lane Lane of Vector
	Lane   int

	definition *Inst
}

// Addr is Offset bytes from the pointer Base. Without a Base it is in the
// argument frame, at the part named Param, or else in the program's Table.
type Addr struct {
	Base   *Value
	Param  string
	Offset int
}

// Inst is one instruction.
type Inst struct {
	Op    Op
	Type  Type
	Dst   *Value
	Args  []*Value
	Temps []*Value // registers that the back end may overwrite
	Addr  Addr
	Imm   int
	Label string
}

// Program is a routine for one element type and target.
type Program struct {
	Name            string
	Element         Type
	Params, Results []Param
	FrameBytes      int
	Insts           []*Inst
	Table           []byte // constants
}

// Build records the routine that write describes, and assigns its registers.
func Build(name string, target Target, element Type, write func(Builder)) *Program {
	b := Builder{
		Target:    target,
		Type:      element,
		recording: &recording{Program: &Program{Name: name, Element: element}, constants: map[string]int{}},
	}
	write(b)
	if !target.LoadStore {
		b.foldLoads()
	}
	b.allocate()
	return b.Program
}

// Builder records instructions on lanes of one Type.
type Builder struct {
	Target Target
	Type   Type
	*recording
}

type recording struct {
	*Program
	constants map[string]int // offsets in Table, by content
	labels    int
}

// Lanes returns the number of elements in a vector.
func (b Builder) Lanes() int { return b.Target.VectorBytes / b.Type.Size }

// Double returns a builder for float64 lanes in the same program.
func (b Builder) Double() Builder {
	b.Type = Float64
	return b
}

// Single returns a builder for float32 lanes in the same program.
func (b Builder) Single() Builder {
	b.Type = Float32
	return b
}

func (b Builder) emit(inst Inst) {
	inst.Type = b.Type
	b.Insts = append(b.Insts, &inst)
	if inst.Dst != nil {
		inst.Dst.definition = &inst
	}
}

func (b Builder) define(isVector bool, inst Inst) *Value {
	inst.Dst = &Value{IsVector: isVector}
	b.emit(inst)
	return inst.Dst
}
