// Package x86 spells programs in AVX2 and AVX-512, through Avo.
package x86

import (
	"encoding/binary"
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"

	"github.com/fairkl/fairkl-go/gen/vec"
)

// AVX2 has 12 accumulators, 3 vectors of b and one element of a in its 16 registers.
var AVX2 = vec.Target{
	Name: "avx2", Arch: "amd64", Features: []string{"AVX", "AVX2", "FMA3"},
	VectorBytes: 32, VectorRegisters: 16, IntRegisters: len(integers),
	TileRows: 4, TileVectors: 3,
}

// AVX512 doubles the rows of the tile. It needs VL for the halves and quarters
// of its upper 16 registers.
var AVX512 = vec.Target{
	Name: "avx512", Arch: "amd64", Features: []string{"AVX", "AVX2", "FMA3", "AVX512F", "AVX512DQ", "AVX512VL"},
	VectorBytes: 64, VectorRegisters: 32, IntRegisters: len(integers),
	TileRows: 8, TileVectors: 3, Masks: true,
}

// baseline is what every amd64 processor has, by Avo's names.
var baseline = []string{"MMX+", "SSE", "SSE2"}

// Assemble returns the assembly for p, without a file header.
func Assemble(target vec.Target, p *vec.Program) ([]byte, error) {
	e := emitter{Context: build.NewContext(), target: target}
	if len(p.Table) > 0 {
		e.table = e.StaticGlobal("constants" + p.Name)
		e.DataAttributes(attr.RODATA | attr.NOPTR)
		for word := range slices.Chunk(p.Table, 8) {
			e.AppendDatum(operand.U64(binary.LittleEndian.Uint64(word)))
		}
	}
	e.Function(p.Name)
	e.Attributes(attr.NOSPLIT)
	e.Signature(signature(p))
	for _, inst := range p.Insts {
		e.spell(inst)
	}
	e.VZEROUPPER()
	e.RET()

	file, err := e.Result()
	if err != nil {
		return nil, err
	}
	if err := pass.Compile.Execute(file); err != nil {
		return nil, err
	}
	for _, feature := range file.Functions()[0].ISA {
		if !slices.Contains(target.Features, feature) && !slices.Contains(baseline, feature) {
			return nil, fmt.Errorf("it uses %s, which dispatch does not check", feature)
		}
	}
	file.Includes = nil
	return printer.NewGoAsm(printer.Config{}).Print(file)
}

// signature tells Avo the types of the parameters, from which it sizes the frame.
func signature(p *vec.Program) *gotypes.Signature {
	integer, element := types.Typ[types.Int], types.Universe.Lookup(p.Element.Name).Type()
	field := func(name string, t types.Type) *types.Var { return types.NewField(token.NoPos, nil, name, t, false) }
	matrix := types.NewStruct([]*types.Var{
		field("Rows", integer), field("Cols", integer), field("Data", types.NewSlice(element)), field("Stride", integer),
	}, nil)
	kinds := map[vec.Kind]types.Type{
		vec.IntKind:     integer,
		vec.ScalarKind:  element,
		vec.SliceKind:   types.NewSlice(element),
		vec.DoublesKind: types.NewSlice(types.Typ[types.Float64]),
		vec.WordsKind:   types.NewSlice(types.Typ[types.Uint32]),
		vec.MatrixKind:  types.NewNamed(types.NewTypeName(token.NoPos, nil, "Matrix", nil), matrix, nil),
	}
	tuple := func(params []vec.Param) *types.Tuple {
		var vars []*types.Var
		for _, param := range params {
			vars = append(vars, types.NewParam(token.NoPos, nil, param.Name, kinds[param.Kind]))
		}
		return types.NewTuple(vars...)
	}
	return gotypes.NewSignature(nil, types.NewSignatureType(nil, nil, nil, tuple(p.Params), tuple(p.Results), false))
}
