package process

import (
	"context"
	"runtime"
	"testing"

	"github.com/fairkl/fairkl-go/bench/internal/job"
)

func TestProcessIsConfined(t *testing.T) {
	t.Setenv("OPENBLAS_CORETYPE", "Haswell")
	t.Setenv("OPENBLAS_NUM_THREADS", "64")
	// nproc would report OMP_NUM_THREADS rather than the affinity.
	const script = `read request; echo "{\"about\": \"$(env -u OMP_NUM_THREADS nproc) $OPENBLAS_NUM_THREADS ${OPENBLAS_CORETYPE-unset}\"}"`
	for threads, want := range []string{"1 1 unset", "2 2 unset"}[:min(2, runtime.NumCPU())] {
		p, err := Start(context.Background(), threads+1, nil, "sh", "-c", script)
		if err != nil {
			t.Fatal(err)
		}
		if reply, err := p.Ask(job.Request{Verb: job.Describe}); err != nil || reply.About != want {
			t.Errorf("got %q and %v, want %q", reply.About, err, want)
		}
		p.Close()
	}
}
