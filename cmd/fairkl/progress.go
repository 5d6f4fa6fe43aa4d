package main

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress draws a bar for each stage of a job, once the job has proved long.
// A bar that cannot be drawn is no reason to fail, so its errors are dropped.
type progress struct {
	quietUntil time.Time

	mutex    sync.Mutex // an interrupted job may report while it is closed
	terminal io.Writer  // nil if nothing is to be drawn
	bar      *progressbar.ProgressBar
}

func newProgress(stderr io.Writer) *progress {
	p := &progress{quietUntil: time.Now().Add(time.Second / 2)}
	if file, ok := stderr.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		p.terminal = file
	}
	return p
}

// stage returns the function that is told how much of the named stage is done.
func (p *progress) stage(name string) func(done float64) {
	const steps = 1000
	started := false
	return func(done float64) {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		if p.terminal == nil || time.Now().Before(p.quietUntil) {
			return
		}
		if !started {
			started = true
			p.erase()
			p.bar = progressbar.NewOptions(steps, progressbar.OptionSetWriter(p.terminal),
				progressbar.OptionSetDescription(name), progressbar.OptionSetWidth(30), progressbar.OptionSetRenderBlankState(true))
		}
		_ = p.bar.Set(int(done * (steps - 1))) // a full bar could not start over, as a statistic may
	}
}

// close leaves the line empty for what is printed next.
func (p *progress) close() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.erase()
	p.terminal = nil
}

func (p *progress) erase() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
