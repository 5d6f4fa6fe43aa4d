package contest

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"

	"github.com/fairkl/fairkl-go/bench/internal/job"
	"github.com/fairkl/fairkl-go/bench/internal/reference"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/npy"
)

// write makes a .npy file of copies of m, one below another.
func write(path string, m reference.Matrix, copies int, precision string) error {
	if precision == job.Float32 {
		return writeCopies(path, dense.Convert(dense.New[float32](m.Rows, m.Cols), m), copies)
	}
	return writeCopies(path, m, copies)
}

func writeCopies[F dense.Float](path string, m dense.Matrix[F], copies int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w, err := npy.NewWriter[F](file, copies*m.Rows, m.Cols)
	for ; copies > 0 && err == nil; copies-- {
		err = w.Write(m)
	}
	return errors.Join(err, file.Close())
}

func freeBytes(dir string) (int64, error) {
	var disk unix.Statfs_t
	err := unix.Statfs(dir, &disk)
	return int64(disk.Bavail) * int64(disk.Bsize), err
}
