package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"golang.org/x/term"
)

// progress draws a bar for each stage of a job, once the job has proved long.
// A bar that cannot be drawn is no reason to fail, so its errors are dropped.
type progress struct {
	quietUntil time.Time

	mutex    sync.Mutex // an interrupted job may report while it is closed
	terminal io.Writer  // nil if nothing is to be drawn
	width    int        // of the line on the screen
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
	start, shown := time.Now(), ""
	return func(done float64) {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		if p.terminal == nil || time.Now().Before(p.quietUntil) {
			return
		}
		if line := bar(name, done, time.Since(start).Round(time.Second/4)); line != shown {
			p.draw(line)
			shown = line
		}
	}
}

func bar(name string, done float64, elapsed time.Duration) string {
	const width = 30
	line := fmt.Sprintf("%s %3d%% |%-*s|", name, int(100*done), width, strings.Repeat("█", int(width*done)))
	if done < 0.01 {
		return line // too early to guess the end
	}
	return fmt.Sprintf("%s %v left", line, time.Duration(float64(elapsed)*(1-done)/done).Round(time.Second))
}

// close leaves the line empty for what is printed next.
func (p *progress) close() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.width > 0 {
		p.draw("")
	}
	p.terminal = nil
}

// draw writes over the last line.
func (p *progress) draw(line string) {
	fmt.Fprintf(p.terminal, "\r%-*s\r", p.width, line)
	p.width = utf8.RuneCountInString(line)
}
