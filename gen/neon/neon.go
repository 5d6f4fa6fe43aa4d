// Package neon spells programs in Go's arm64 assembly.
package neon

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/fairkl/fairkl-go/gen/vec"
)

// Target has 24 accumulators, 3 vectors of b and up to 4 of a in its 32
// registers. Every arm64 processor has NEON, so there are no features to check.
var Target = vec.Target{
	Name: "neon", Arch: "arm64",
	VectorBytes: 16, VectorRegisters: 32, IntRegisters: 16,
	TileRows: 8, TileVectors: 3, LoadStore: true,
}

// Programs get R0 to R15. The linker owns R16, R17 and R27, Darwin and Windows
// R18, and Go R26 and R28 to R30.
const (
	tableRegister   = "R19"
	scratchRegister = "R20"
)

// Assemble returns the assembly for p, without a file header.
func Assemble(_ vec.Target, p *vec.Program) ([]byte, error) {
	e := &emitter{}
	table := "constants" + p.Name + "<>"
	if len(p.Table) > 0 {
		for i, word := range slices.Collect(slices.Chunk(p.Table, 8)) {
			fmt.Fprintf(e, "DATA %s+%d(SB)/8, $%#016x\n", table, 8*i, binary.LittleEndian.Uint64(word))
		}
		fmt.Fprintf(e, "GLOBL %s(SB), RODATA|NOPTR, $%d\n\n", table, len(p.Table))
	}
	fmt.Fprintf(e, "TEXT ·%s(SB), NOSPLIT, $0-%d\n", p.Name, p.FrameBytes)
	if len(p.Table) > 0 {
		e.line("MOVD $%s(SB), %s", table, tableRegister)
	}
	for _, inst := range p.Insts {
		e.spell(inst)
	}
	e.line("RET")
	return e.Bytes(), nil
}

type emitter struct {
	bytes.Buffer
	labels int
}

func (e *emitter) line(format string, args ...any) { fmt.Fprintf(e, "\t"+format+"\n", args...) }

func (e *emitter) mark(label string) { fmt.Fprintf(e, "\n%s:\n", label) }

// name returns v's register.
func name(v *vec.Value) string {
	switch {
	case v == nil:
		return ""
	case v.IsVector:
		return fmt.Sprint("V", v.Register)
	}
	return fmt.Sprint("R", v.Register)
}

// scalar returns the name that loads and stores use for a vector register.
func scalar(v *vec.Value) string { return fmt.Sprint("F", v.Register) }

func base(addr vec.Addr) string {
	if addr.Base == nil {
		return tableRegister
	}
	return name(addr.Base)
}

func memory(addr vec.Addr) string {
	if addr.Param != "" {
		return fmt.Sprintf("%s+%d(FP)", addr.Param, addr.Offset)
	}
	return fmt.Sprintf("%d(%s)", addr.Offset, base(addr))
}

// pointer returns a register that holds addr, for instructions that take no offset.
func (e *emitter) pointer(addr vec.Addr) string {
	if addr.Offset == 0 {
		return base(addr)
	}
	e.line("ADD $%d, %s, %s", addr.Offset, base(addr), scratchRegister)
	return scratchRegister
}
