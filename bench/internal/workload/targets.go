package workload

// Target is the least that one of our contestants should gain over a peer.
type Target struct {
	Contestant string  `json:"contestant"`
	Over       string  `json:"over,omitempty"` // empty for the best peer
	Ratio      float64 `json:"ratio"`
}

// Limit is the most that one of our contestants should take, as a multiple of a time on the Baseline.
type Limit struct {
	Contestant string
	Over       string // empty for the best peer
	Ratio      float64
}

// beats sets the same target over the best peer for Go and for Python.
func (w Workload) beats(ratio float64) Workload { return w.outruns("", ratio) }

// outruns is beats for one peer.
func (w Workload) outruns(peer string, ratio float64) Workload {
	return w.aims(Target{"go", peer, ratio}, Target{"python", peer, ratio})
}

func (w Workload) aims(targets ...Target) Workload {
	w.Targets = append(w.Targets, targets...)
	return w
}

func (w Workload) within(baseline Workload, limits ...Limit) Workload {
	w.Baseline, w.Limits = &baseline, limits
	return w
}
