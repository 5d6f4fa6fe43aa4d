// Package interrupt stops waiting for work that cannot watch a context, such as
// a read from a pipe.
package interrupt

import "context"

// Wait returns the error of work or, as soon as ctx ends, its cause. The work
// then goes on unwatched, so this is for a program that is about to exit.
func Wait(ctx context.Context, work func() error) error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
