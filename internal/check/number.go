package check

import "math"

// Positive checks that a parameter is positive and finite.
func Positive(name string, value float64) error {
	if !(value > 0 && value <= math.MaxFloat64) {
		return Fail(ErrParameter, "%s is %v, but must be positive and finite", name, value)
	}
	return nil
}

// NotNegative checks that a parameter is 0 or more, and finite.
func NotNegative(name string, value float64) error {
	if !(value >= 0 && value <= math.MaxFloat64) {
		return Fail(ErrParameter, "%s is %v, but must be finite and not negative", name, value)
	}
	return nil
}

// Between checks that a parameter is from least to most.
func Between(name string, value, least, most int) error {
	if value < least || value > most {
		return Fail(ErrParameter, "%s is %d, but must be from %d to %d", name, value, least, most)
	}
	return nil
}
