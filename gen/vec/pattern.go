package vec

import (
	"encoding/binary"
	"math"
)

// Pattern returns a constant whose lanes differ.
func (b Builder) Pattern(value func(lane int) float64) Vec {
	var lanes []byte
	for lane := range b.Lanes() {
		if x := value(lane); b.Type == Float32 {
			lanes = binary.LittleEndian.AppendUint32(lanes, math.Float32bits(float32(x)))
		} else {
			lanes = binary.LittleEndian.AppendUint64(lanes, math.Float64bits(x))
		}
	}
	return b.Load(b.table(lanes), 1)
}
