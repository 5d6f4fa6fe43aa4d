package worker

import "github.com/fairkl/fairkl-go/fairkl"

func (a arguments[F]) features() (task, error) {
	type M = fairkl.Matrix[F]
	transform := func(built *fairkl.FeatureMap[F], err error) (task, error) {
		return matrix(func() (M, error) { return built.Transform(a.x) }), err
	}
	switch a.Function {
	case "fourier":
		return transform(fairkl.FourierMapFrom(a.y, a.z.Data))
	case "structured":
		return transform(fairkl.NewStructuredMap[F](a.x.Cols, a.Count, a.Kernel.Sigma, 0))
	case "nystrom_transform":
		return transform(fairkl.NewNystromMap(a.k, a.y))
	case "embed":
		return matrix(func() (M, error) {
			drawn, err := fairkl.NewFourierMap[F](a.x.Cols, a.Count, a.Kernel.Sigma, 0)
			if err != nil {
				return M{}, err
			}
			return drawn.Transform(a.x)
		}), nil
	case "nystrom":
		return matrix(func() (M, error) { return fairkl.Nystrom(a.k, a.x, a.y) }), nil
	}
	return nil, nil
}
