package main

import (
	"bytes"
	"go/format"
	"strings"
	"text/template"

	"github.com/fairkl/fairkl-go/gen/routines"
	"github.com/fairkl/fairkl-go/gen/vec"
)

const routinesFile = `// Package asm describes the routines that its sub-packages implement, one
// instruction set each. They check no bounds and are not for use outside fairkl.
package asm

import "github.com/fairkl/fairkl-go/internal/dense"

// Backend is the routines of one instruction set.
type Backend struct {
	Name string
	// Features is what the processor must have, by cpuid's names.
	Features []string
	Float32 Routines[float32]
	Float64 Routines[float64]
}

// Routines is a back end in one precision. Where a routine has dst and src,
// src gives the shape, and a map may work in place.
type Routines[T dense.Float] struct {
	// Lanes is the number of elements in a vector, and of rows in a panel.
	Lanes int
	// Step is the least size that is whole panels and whole micro-tiles.
	Step int
{{range routines}}
	{{comment .Doc}}
	{{.Name}} func{{signature ($.Program . (index elements 0)) "T"}}
{{end}}
}
`

const declarationsFile = `//go:build {{.Arch}} && !purego && !noasm

// Package {{.Name}} implements [asm.Routines].
package {{.Name}}

import (
	"github.com/fairkl/fairkl-go/asm"
	"github.com/fairkl/fairkl-go/internal/dense"
)

// Backend lists the routines of this package.
var Backend = asm.Backend{
	Name: "{{.Name}}",
	{{if .Features}}Features: {{printf "%#v" .Features}},{{end}}
{{- range $element := elements}}
	F{{slice .Name 1}}: asm.Routines[{{.Name}}]{
		Lanes: {{$.Lanes .}},
		Step: {{$.Step .}},
	{{- range routines}}
		{{.Name}}: {{($.Program . $element).Name}},
	{{- end}}
	},
{{- end}}
}
{{range $routine := routines}}{{range $element := elements}}{{with $.Program $routine $element}}
//go:noescape
func {{.Name}}{{signature . $element.Name}}
{{end}}{{end}}{{end}}`

// render fills in a Go file's template for one back end.
func render(text string, be backEnd) ([]byte, error) {
	file := bytes.NewBufferString(notice)
	err := template.Must(template.New("").Funcs(template.FuncMap{
		"routines":  func() []routines.Routine { return routines.All },
		"elements":  func() []vec.Type { return elements },
		"comment":   func(doc string) string { return strings.ReplaceAll(doc, "\n", "\n// ")[1:] },
		"signature": signature,
	}).Parse(text)).Execute(file, be)
	if err != nil {
		return nil, err
	}
	return format.Source(file.Bytes())
}

func signature(p *vec.Program, element string) string {
	list := func(params []vec.Param) string {
		var parts []string
		for i, param := range params {
			part := param.Name
			if i+1 == len(params) || params[i+1].Kind != param.Kind {
				part += " " + strings.ReplaceAll(string(param.Kind), "T", element)
			}
			parts = append(parts, part)
		}
		return "(" + strings.Join(parts, ", ") + ")"
	}
	return list(p.Params) + list(p.Results) // gofmt drops an empty list of results
}

// Lanes returns the number of elements in a vector.
func (be backEnd) Lanes(element vec.Type) int { return be.VectorBytes / element.Size }

// Step returns the least common multiple of the micro-tile's sides.
func (be backEnd) Step(element vec.Type) int {
	width := be.TileVectors * be.Lanes(element)
	step := width
	for step%be.TileRows != 0 {
		step += width
	}
	return step
}
