package fairkl

import "github.com/fairkl/fairkl-go/internal/archive"

func putKernel(file *archive.File, name string, k Kernel) error {
	text, err := k.MarshalText()
	file.PutText(name, string(text))
	return err
}

// getKernel leaves any error in the file.
func getKernel(file *archive.File, name string) (k Kernel) {
	if err := k.UnmarshalText([]byte(file.Text(name))); err != nil {
		file.Failf("its kernel cannot be read: %v", err)
	}
	return k
}
