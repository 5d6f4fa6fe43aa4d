package recipe

import (
	"fmt"
	"strings"

	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/kernel"
)

// String returns the call that makes k.
func (k Kernel) String() string {
	switch s := k.spec; {
	case k.made != nil:
		args := make([]string, len(k.made.args))
		for i, arg := range k.made.args {
			args[i] = fmt.Sprint(arg)
		}
		return k.made.name + "(" + strings.Join(args, ", ") + ")"
	case k.median:
		return "RBFMedian()"
	case s.Kind == kernel.Gaussian:
		return fmt.Sprintf("RBF(%v)", s.Sigma)
	case s == kernel.Spec{Kind: kernel.Polynomial, Degree: 1, Scale: 1}:
		return "Linear()"
	case s.Scale == 1:
		return fmt.Sprintf("Polynomial(%d, %v)", s.Degree, s.Coef0)
	case s.Kind == kernel.Polynomial:
		return fmt.Sprintf("ScaledPolynomial(%d, %v, %v)", s.Degree, s.Coef0, s.Scale)
	}
	return "Kernel{}"
}

// MarshalText is String for a kernel that can be made again from it.
func (k Kernel) MarshalText() ([]byte, error) {
	if err := k.Check(); err != nil {
		return nil, err
	}
	if k.made != nil && k.made.opaque {
		return nil, check.Fail(check.ErrParameter, "%v has a caller's function in it, which cannot be saved as text", k)
	}
	return []byte(k.String()), nil
}
