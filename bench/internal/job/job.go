// Package job is what the harness and a contestant's process say to each
// other: one JSON object a line, a Reply for each Request. python/job.py mirrors it.
package job

// The precisions, by their names in Go and in NumPy.
const Float32, Float64 = "float32", "float64"

// The names of kernels, as the command spells them but for Matérn's ν.
const (
	RBF, Linear, Polynomial     = "rbf", "linear", "poly"
	Laplacian, Matern           = "laplacian", "matern"
	Cosine, Delta, Arcsine, NTK = "cosine", "delta", "arcsine", "ntk"
)

// Kernel is a kernel with its parameters.
type Kernel struct {
	Name   string  `json:"name"`
	Sigma  float64 `json:"sigma"` // 0 for the median bandwidth
	Degree int     `json:"degree"`
	Coef0  float64 `json:"coef0"`
	Nu     float64 `json:"nu"`
	Depth  int     `json:"depth"`
}

// Median reports whether finding the bandwidth is part of the work.
func (k Kernel) Median() bool { return k.Name == RBF && k.Sigma == 0 }

// Call is a function with all its arguments but the matrices.
type Call struct {
	Function string `json:"function"`
	Kernel   Kernel `json:"kernel"`
	KernelY  Kernel `json:"kernel_y"` // of the second side of HSIC and CKA
	Debiased bool   `json:"debiased"`
	Count    int    `json:"count"` // of features, permutations, components, neighbours, or rows in a batch
}

// Job is a call on matrices in .npy files.
type Job struct {
	Call
	Precision string   `json:"precision"`
	Files     []string `json:"files"`
	Entries   float64  `json:"entries"` // how many kernel values the job needs
}

// CGTolerance is the relative residual at which every contestant's conjugate gradients stop.
const CGTolerance = 1e-5

// Regularization is the λ of every ridge, and the cost of every classifier.
const Regularization = 1

// Verb is what a Request asks for.
type Verb string

// A process answers Describe once, and then Load, First, Time and Release for each job.
const (
	Describe Verb = "describe" // sets About
	Load     Verb = "load"     // reads and compiles Job, or sets Declined
	First    Verb = "first"    // one call; sets Seconds, Size and the Sample at Positions
	Time     Verb = "time"     // sets Seconds to the length of each of Batches of Calls
	Release  Verb = "release"  // gives the job's memory back

	Collect Verb = "collect" // Go only: Calls beside a goroutine that collects garbage; sets Pauses and Collection
	Control Verb = "control" // Go only: Collect, with plain Go in the place of a job
	Peak    Verb = "peak"    // Go only: sets Flops to the FMA peak in Job's precision
)

// Request is one step for a process.
type Request struct {
	Verb      Verb  `json:"verb"`
	Job       Job   `json:"job"`
	Positions []int `json:"positions"` // in the result, row by row
	Calls     int   `json:"calls"`
	Batches   int   `json:"batches"`
}

// Reply answers a Request.
type Reply struct {
	Error    string    `json:"error"`
	About    string    `json:"about"`
	Declined bool      `json:"declined"`
	Seconds  []float64 `json:"seconds"`
	Size     int       `json:"size"`
	Sample   []uint64  `json:"sample"` // the bits of float64s, since JSON has no NaN

	AllocatedBytes int64     // on Go's heap, by First
	ChildPeakBytes int64     // of the process that First started, if any
	Pauses         []float64 // in rising order
	Collection     float64
	Flops          float64
}
