package contest

import (
	"cmp"
	"math"
	"slices"

	"github.com/fairkl/fairkl-go/bench/internal/job"
	"github.com/fairkl/fairkl-go/bench/internal/reference"
	"github.com/fairkl/fairkl-go/bench/internal/report"
)

// loaded runs do in r's turn with j loaded, unless r declines it.
func (r runner) loaded(j job.Job, do func() error) error {
	return r.Turn(func() error {
		reply, err := r.Ask(job.Request{Verb: job.Load, Job: j})
		if err != nil || reply.Declined {
			return err
		}
		failure := do()
		_, err = r.Ask(job.Request{Verb: job.Release})
		return cmp.Or(failure, err)
	})
}

// measure returns nil if r declines the job. The first call gives the memory and the error.
func (r runner) measure(j job.Job, check *reference.Check, budget, bestPeer float64) (result *report.Result, err error) {
	err = r.loaded(j, func() error {
		if result, err = r.first(check); err != nil || r.once || hopeless(result.Seconds, bestPeer) {
			return err
		}
		warm, err := r.warmCall()
		if err != nil {
			return err
		}
		result.Seconds, result.Calls, err = repeat(warm, budget, func(batches, calls int) ([]float64, error) {
			reply, err := r.Ask(job.Request{Verb: job.Time, Batches: batches, Calls: calls})
			return reply.Seconds, err
		})
		return err
	})
	return result, err
}

// warmCall returns the time of a call after the heap has stopped growing.
// Touching fresh pages can take several times as long as the call itself.
func (r runner) warmCall() (seconds float64, err error) {
	const mostCalls, settled = 5, 1 << 20
	for range mostCalls {
		reply, growth, err := r.askWatchingMemory(job.Request{Verb: job.Time, Batches: 1, Calls: 1})
		if err != nil {
			return 0, err
		}
		if seconds = reply.Seconds[0]; growth < settled {
			break
		}
	}
	return seconds, nil
}

func (r runner) askWatchingMemory(request job.Request) (reply job.Reply, growth int64, err error) {
	growth, err = r.Growth(func() (err error) {
		reply, err = r.Ask(request)
		return err
	})
	return reply, growth, err
}

func (r runner) first(check *reference.Check) (*report.Result, error) {
	request := job.Request{Verb: job.First}
	if check != nil {
		request.Positions = check.Positions
	}
	reply, growth, err := r.askWatchingMemory(request)
	if err != nil {
		return nil, err
	}
	result := &report.Result{Seconds: reply.Seconds[0], Calls: 1, PeakBytes: growth, AllocatedBytes: reply.AllocatedBytes}
	if reply.ChildPeakBytes > 0 {
		result.PeakBytes, result.AllocatedBytes = reply.ChildPeakBytes, 0
	}
	if check != nil {
		sample := make([]float64, len(reply.Sample))
		for i, bits := range reply.Sample {
			sample[i] = math.Float64frombits(bits)
		}
		result.Error = new(check.Error(reply.Size, sample))
	}
	return result, nil
}

// hopeless reports whether a first call was too long for warmth to matter, and too far behind to become the best.
func hopeless(seconds, bestPeer float64) bool { return seconds > 0.5 && seconds > 3*bestPeer }

// repeat adds to the time of one warm call, and returns the median of at least three and of as
// many as fit the budget. Short calls are timed in batches, which makes the clock's cost negligible.
func repeat(warm, budget float64, time func(batches, calls int) ([]float64, error)) (median float64, total int, err error) {
	const leastBatch, leastSamples = 200e-6, 3
	samples, spent := []float64{warm}, warm
	for median, total = warm, 1; len(samples) < leastSamples || spent < budget; {
		each := max(median, 1e-8)
		calls := int(math.Ceil(leastBatch / each))
		seconds, err := time(max(int(math.Ceil((budget-spent)/(each*float64(calls)))), leastSamples-len(samples)), calls)
		if err != nil {
			return 0, 0, err
		}
		for _, s := range seconds {
			samples, spent, total = append(samples, s/float64(calls)), spent+s, total+calls
		}
		slices.Sort(samples)
		median = (samples[(len(samples)-1)/2] + samples[len(samples)/2]) / 2
	}
	return median, total, nil
}
