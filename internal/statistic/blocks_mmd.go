package statistic

import (
	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/internal/compensated"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/scatter"
)

// addTerm adds the sum of a kernel between the blocks to that of Kxx, Kyy or Kxy.
func (p *Plan[T]) addTerm(sums *Sums, blocks []Block[T], total float64) {
	switch inY := blocks[0].First >= p.Split; {
	case inY != (blocks[len(blocks)-1].First >= p.Split):
		sums.products[2].Add(total)
	case inY:
		sums.products[1].Add(total * float64(len(blocks)))
	default:
		sums.products[0].Add(total * float64(len(blocks)))
	}
}

// sumLinear is sumBlocks for a linear kernel, whose entries sum to the product of the blocks' sums.
func (p *Plan[T]) sumLinear(c engine.Call, sums *Sums, blocks []Block[T]) error {
	origin := engine.MedianRow(c.Arena, engine.Widen(c.Arena, p.Sides[0].Data))
	var rows dense.Matrix[float64]
	var totals [][]float64
	for _, block := range blocks {
		rows = scatter.ShiftRows(c.Arena, engine.Widen(c.Arena, block.Sides[0]), origin)
		mean, err := scatter.Mean(c, rows)
		if err != nil {
			return err
		}
		totals = append(totals, floats.ScaleTo(mean, float64(rows.Rows), mean))
	}
	total := compensated.Dot(totals[0], totals[len(totals)-1])
	if p.Debiased && len(blocks) == 1 {
		total -= compensated.Dot(rows.Data, rows.Data)
	}
	p.addTerm(sums, blocks, total)
	return engine.Finite(total)
}

func (p *Plan[T]) finishDiscrepancy(sums *Sums) (value float64, err error) {
	spec, like, n, m := p.Sides[0].Kernel, p.Sides[0].Data, p.Split, p.Rows-p.Split
	for i, shape := range [3]engine.Shape{{Rows: n, Cols: n}, {Rows: m, Cols: m}, {Rows: n, Cols: m}} {
		value += termWeights[i] * sums.products[i].Value() / pairCount(shape, p.Debiased && i < 2)
	}
	if spec.IsLinear() {
		value *= spec.Scale
	}
	if survey := kernel.NewSurvey(kernel.UpToMargins(spec, like), like, like); p.stage == quick && !spec.IsLinear() && (lacksDigits[T](survey) || errorsAgree(value, survey, like, like)) {
		return 0, errImprecise
	}
	return clampBiased(value, spec, p.Debiased), engine.Finite(value)
}
