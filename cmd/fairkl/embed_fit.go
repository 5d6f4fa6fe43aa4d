package main

import (
	"cmp"
	"fmt"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/features"
	"github.com/fairkl/fairkl-go/internal/memory"
	"github.com/fairkl/fairkl-go/internal/table"
)

// fitEmbedding makes the map that the flags ask for, and returns the rows of X from the first on.
func fitEmbedding[F fairkl.Float](j *embedJob) (e embedding[F], stream *table.Stream[F], err error) {
	needsMedian := j.method != "sign" && j.kernel.hasBandwidth() && j.kernel.sigma == byMedian
	needsSurvey := needsMedian || j.standardize || j.method == "nystrom"
	if stream, err = table.NewStream[F](j.tables[0], j.xColumns, needsSurvey); err != nil {
		return e, nil, err
	}
	j.describeX(stream.Rows, stream.Cols, stream.Report)
	j.report.Method, j.report.SavedMap, j.report.Seed = j.method, j.savePath, &j.seed
	if j.savePath != "" {
		if e.layout, err = j.tables[0].Layout(j.xColumns, stream.Report); err != nil {
			return e, nil, err
		}
	}

	var known survey[F]
	if needsMedian {
		known.sample.rows = rowsForMedian(stream)
	}
	if j.method == "nystrom" {
		if known.landmarks.rows, err = j.landmarkRows(stream.Rows); err != nil {
			return e, nil, err
		}
	}
	if needsSurvey {
		if err := known.take(&j.job, stream); err != nil {
			return e, nil, err
		}
	}
	e.scaler = known.scaler
	e.features, err = newMap(j, stream.Cols, known)
	return e, stream, err
}

// landmarkRows returns those that fairkl.SampleLandmarks would choose.
func (j *embedJob) landmarkRows(rows int) ([]int, error) {
	// The library has the last word, but only once the whole file has been read.
	gramBytes := 8 * float64(j.features) * float64(j.features)
	switch {
	case j.features > rows:
		return nil, fmt.Errorf("%w: --method nystrom takes a row for each of %d features, but there are %d", fairkl.ErrTooFewRows, j.features, rows)
	case gramBytes > cmp.Or(float64(j.output.memoryLimit), memory.Limit()):
		return nil, fmt.Errorf("%w: the Gram matrix of %d landmarks takes %.3g bytes", fairkl.ErrTooLarge, j.features, gramBytes)
	}
	return features.DrawRows(rows, j.features, j.seed), nil
}

func newMap[F fairkl.Float](j *embedJob, inputs int, known survey[F]) (*fairkl.FeatureMap[F], error) {
	if j.method == "sign" {
		j.report.Kernel = "arcsine"
		return fairkl.NewSignMap[F](inputs, j.features, j.seed, j.options("map")...)
	}
	k, err := chooseKernel(&j.job, known.sample.Matrix)
	if err != nil {
		return nil, err
	}
	switch j.method {
	case "nystrom":
		return fairkl.NewNystromMap(k, known.landmarks.Matrix, j.options("map")...)
	case "structured":
		return fairkl.NewStructuredMap[F](inputs, j.features, j.report.Sigma, j.seed, j.options("map")...)
	}
	return fairkl.NewFourierMap[F](inputs, j.features, j.report.Sigma, j.seed, j.options("map")...)
}
