package neon

import (
	"fmt"
	"strings"

	"github.com/fairkl/fairkl-go/gen/vec"
)

// Go's assembler lacks most vector floating-point instructions, so they are
// encoded here, from the Arm Architecture Reference Manual's Advanced SIMD
// classes. Each has its Arm spelling as a comment, which a test decodes.

// lanewiseCodes are the 4S forms with all register fields zero.
var lanewiseCodes = map[vec.Op]struct {
	mnemonic string
	code     uint32
}{
	vec.OpAdd:      {"FADD", 0x4e20d400},
	vec.OpSub:      {"FSUB", 0x4ea0d400},
	vec.OpDistance: {"FABD", 0x6ea0d400},
	vec.OpMul:      {"FMUL", 0x6e20dc00},
	vec.OpDiv:      {"FDIV", 0x6e20fc00},
	vec.OpSqrt:     {"FSQRT", 0x6ea1f800},
	vec.OpMin:      {"FMIN", 0x4ea0f400},
	vec.OpMax:      {"FMAX", 0x4e20f400},
	vec.OpRound:    {"FRINTN", 0x4e218800},
}

const (
	fmlaByElement = 0x4f801000
	fcvtl         = 0x0e617800

	upperHalfBit = 1 << 30
	doubleBit    = 1 << 22
)

// word emits code with the registers in its Rd, Rn and Rm fields.
func (e *emitter) word(code uint32, mnemonic string, registers []*vec.Value, suffixes ...string) {
	operands := make([]string, len(registers))
	for i, v := range registers {
		code |= uint32(v.Register) << []int{0, 5, 16}[i]
		operands[i] = name(v) + "." + suffixes[i]
	}
	e.line("WORD $%#08x // %s %s", code, mnemonic, strings.Join(operands, ", "))
}

func (e *emitter) lanewise(inst *vec.Inst) {
	form, lanes := lanewiseCodes[inst.Op], "4S"
	if inst.Type == vec.Float64 {
		form.code, lanes = form.code|doubleBit, "2D"
	}
	e.word(form.code, form.mnemonic, append([]*vec.Value{inst.Dst}, inst.Args...), lanes, lanes, lanes)
}

func (e *emitter) mulAddLane(inst *vec.Inst) {
	factor := inst.Args[2]
	index := uint32(factor.Lane)
	code, lanes := fmlaByElement|index>>1<<11|index&1<<21, "4S"
	if inst.Type == vec.Float64 {
		code, lanes = fmlaByElement|doubleBit|index<<11, "2D"
	}
	e.word(code, "FMLA", []*vec.Value{inst.Dst, inst.Args[1], factor.Vector},
		lanes, lanes, fmt.Sprintf("%s[%d]", lanes[1:], index))
}

func (e *emitter) widen(inst *vec.Inst) {
	if registers := []*vec.Value{inst.Dst, inst.Args[0]}; inst.Imm == 0 {
		e.word(fcvtl, "FCVTL", registers, "2D", "2S")
	} else {
		e.word(fcvtl|upperHalfBit, "FCVTL2", registers, "2D", "4S")
	}
}
