package lowrank

import "github.com/fairkl/fairkl-go/internal/engine"

// Settle finishes the factors, if that and the job with them are cheaper than the
// job without. It decides on all their forecasts together, before any is paid for.
func Settle(c engine.Call, d Demand, job func() (cycles float64), factors ...*Factor) error {
	var search float64
	for _, f := range factors {
		if f.spare != nil {
			forecast, cycles := *f, job()
			// A spare whose rounding may break the bounds is only a last resort.
			doubtful := 2*f.spare.Rounding > d.Tolerance && d.affords(cycles, f.search)
			if *f = *f.spare; doubtful || job() > cycles+forecast.search {
				*f = forecast
			}
		}
		search += f.search
	}
	if !d.affords(job(), search) {
		return ErrTooCostly
	}
	if search == 0 {
		return nil
	}
	for _, f := range factors {
		if f.find == nil {
			continue
		}
		found, err := f.find(c.Aside())
		if err == ErrTooCostly && f.spare != nil {
			found = f.spare
		} else if err != nil {
			return err
		}
		*f = *found
	}
	if job() > d.Cycles {
		return ErrTooCostly
	}
	return nil
}

// affords leaves a margin, since the estimates are rough.
func (d Demand) affords(job, search float64) bool {
	return job <= d.Cycles/2 && job+search <= 0.8*d.Cycles
}
