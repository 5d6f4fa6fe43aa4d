package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/fairkl/fairkl-go/gen/vec"
)

// loop is the instructions of one turn, as LLVM spells them.
type loop []string

// Kinds of instruction, on x86 or on Arm.
var (
	fma    = regexp.MustCompile(`^(vfmadd|fmla)`)
	store  = regexp.MustCompile(`^(v?mov.*\)$|st(r|p|ur|1)\s)`)
	stack  = regexp.MustCompile(`%rsp|\bsp\b`)
	branch = regexp.MustCompile(`^(j[a-z]+|b|b\.[a-z]+)\s+0x([0-9a-f]+)`)
)

func (l loop) count(kind *regexp.Regexp) (n int) {
	for _, instruction := range l {
		if kind.MatchString(instruction) {
			n++
		}
	}
	return n
}

// mainLoop disassembles a routine, and returns its busiest loop.
func mainLoop(program string, target vec.Target, routine string) (loop, error) {
	symbol := "github.com/fairkl/fairkl-go/asm/" + target.Name + "." + routine + ".abi0"
	listing, err := llvm("objdump", "", "--no-show-raw-insn", "--disassemble-symbols="+symbol, program)
	if err != nil {
		return nil, err
	}
	body := busiestLoop(listing)
	if body == nil {
		return nil, fmt.Errorf("%s has no loop of FMAs in %s", program, symbol)
	}
	return body, nil
}

var listed = regexp.MustCompile(`(?m)^ *([0-9a-f]+):\s+([^<\n]*)`)

// busiestLoop returns, of the loops with no other branch inside, the one with the most FMAs.
func busiestLoop(listing string) (busiest loop) {
	var addresses []string
	var block loop // since the last branch
	for _, line := range listed.FindAllStringSubmatch(listing, -1) {
		instruction := strings.TrimSpace(line[2])
		addresses = append(addresses, line[1])
		jump := branch.FindStringSubmatch(instruction)
		if jump == nil {
			block = append(block, instruction)
			continue
		}
		if top := slices.Index(addresses, jump[2]); top >= 0 && block[top:].count(fma) > busiest.count(fma) {
			busiest = append(block[top:], jump[1]+" .")
		}
		addresses, block = nil, nil
	}
	return busiest
}

// arithmetic returns n FMAs with no loads, each after a subtraction if subtracts is set.
func arithmetic(target vec.Target, element vec.Type, n int, subtracts bool) loop {
	step := map[string]loop{
		"avx512": {"vsubp# %zmm3, %zmm2, %zmm1", "vfmadd231p# %zmm1, %zmm1, %zmm0"},
		"neon":   {"fsub v1.#, v2.#, v3.#", "fmla v0.#, v1.#, v1.#"},
	}[target.Name]
	lanes := map[vec.Type]string{vec.Float32: "s", vec.Float64: "d"}[element]
	if target.Arch == "arm64" {
		lanes = fmt.Sprint(target.VectorBytes/element.Size, lanes)
	}
	for i := range step {
		step[i] = strings.ReplaceAll(step[i], "#", lanes)
	}
	if !subtracts {
		step = step[1:]
	}
	return slices.Repeat(step, n)
}
