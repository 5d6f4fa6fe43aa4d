package fairkl

// conformance_test.go and nystrom_test.go still call a FeatureMap by these names.
type (
	FourierMap[F Float] = FeatureMap[F]
	NystromMap[F Float] = FeatureMap[F]
)
