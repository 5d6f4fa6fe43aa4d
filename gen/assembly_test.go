package main

import (
	"bytes"
	"encoding/binary"
	"maps"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"golang.org/x/arch/arm64/arm64asm"
)

var generated = sync.OnceValues(generate)

// instruction is a line of generated assembly.
type instruction struct{ file, text, comment string }

// instructions returns what is generated for the files whose paths start with prefix.
func instructions(t *testing.T, prefix string) (all []instruction) {
	files, err := generated()
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range files {
		if !strings.HasPrefix(name, prefix) || !strings.HasSuffix(name, ".s") {
			continue
		}
		for line := range strings.Lines(string(content)) {
			if text, comment, _ := strings.Cut(line, "//"); strings.HasPrefix(text, "\t") {
				all = append(all, instruction{name, strings.Join(strings.Fields(text), " "), strings.TrimSpace(comment)})
			}
		}
	}
	if len(all) == 0 {
		t.Fatal("no assembly in ", prefix)
	}
	return all
}

func TestNothingForbiddenIsUsed(t *testing.T) {
	for _, rule := range []struct{ prefix, what, pattern string }{
		{"neon", "a reserved register", `\b(R1[678]|R18_PLATFORM|R2[6-9]|R30|RSP|SP|LR|g)\b`},
		{"avx", "a reserved register", `\b(BP|SP|R15)\b`},
		{"avx", "legacy SSE", `^[^V].*\b[XYZ]\d+\b`},
		{"avx2", "AVX-512", `\b([ZK]\d+|[XY](1[6-9]|[23]\d))\b|^\w+\.`},
	} {
		forbidden := regexp.MustCompile(rule.pattern)
		for _, inst := range instructions(t, rule.prefix) {
			if forbidden.MatchString(inst.text) {
				t.Errorf("%s: %s uses %s", inst.file, inst.text, rule.what)
			}
		}
	}
}

func TestInstructionSetsAreExploited(t *testing.T) {
	for _, rule := range []struct{ prefix, what, pattern string }{
		{"avx512/exp_", "masked loads", `^VMOVUP[SD]\.Z .*\), K1, Z`},
		{"avx512/exp_", "masked stores", `^VMOVUP[SD] Z\d+, K1, .*\)$`},
		{"avx512/exp_", "VSCALEF", `^VSCALEFP[SD]`},
		{"avx512/dot_", "embedded broadcasts", `^VFMADD\w+\.BCST`},
		{"avx512/squareddistance_", "embedded broadcasts", `^VSUBP[SD]\.BCST`},
		{"avx512/dot_", "the upper registers", `^VFMADD.* Z(2\d|3[01])$`},
		{"neon/dot_", "FMLA by element", `FMLA .*\[\d\]$`},
		{"neon/dot_", "the upper registers", `FMLA V(2\d|3[01])\.`},
	} {
		wanted, found := regexp.MustCompile(rule.pattern), false
		for _, inst := range instructions(t, rule.prefix) {
			found = found || wanted.MatchString(inst.text+inst.comment)
		}
		if !found {
			t.Errorf("%s* does not use %s", rule.prefix, rule.what)
		}
	}
}

func TestVZEROUPPERPrecedesEveryReturn(t *testing.T) {
	all, returns := instructions(t, "avx"), 0
	for i, inst := range all {
		if inst.text != "RET" {
			continue
		}
		if returns++; all[i-1].text != "VZEROUPPER" {
			t.Errorf("%s: RET follows %s", inst.file, all[i-1].text)
		}
	}
	if returns == 0 {
		t.Error("found no RET")
	}
}

func TestWordsMatchTheirComments(t *testing.T) {
	words := 0
	for _, inst := range instructions(t, "neon") {
		literal, isWord := strings.CutPrefix(inst.text, "WORD $")
		if !isWord {
			continue
		}
		words++
		code, err := strconv.ParseUint(literal, 0, 32)
		if err != nil {
			t.Fatal(err)
		}
		decoded, err := arm64asm.Decode(binary.LittleEndian.AppendUint32(nil, uint32(code)))
		if err != nil || decoded.String() != inst.comment {
			t.Errorf("%s: %s is %v (error %v), not %s", inst.file, literal, decoded, err, inst.comment)
		}
	}
	if t.Log(words, "words"); words == 0 {
		t.Error("found no WORD")
	}
}

func TestOutputIsReproducible(t *testing.T) {
	first, _ := generated()
	if second, err := generate(); err != nil || !maps.EqualFunc(first, second, bytes.Equal) {
		t.Error("two runs differ; error: ", err)
	}
}
