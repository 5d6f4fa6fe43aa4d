package picture

import (
	"io"
	"strings"

	"gonum.org/v1/plot/vg/vgsvg"
)

// portableSVG mends what some viewers cannot show in the canvas's output.
type portableSVG struct{ *vgsvg.Canvas }

// A label's quotes and brackets are escaped, so these never match in one.
var portable = strings.NewReplacer(
	`"font-family:Liberation Sans`, `"font-family:Liberation Sans,Arial,sans-serif`, // Arial has the same widths
	`"data:image/jpg;`, `"data:image/png;`, // which the images are
	`<image `, `<image preserveAspectRatio="none" `, // or they would not fill their axes
)

func (c portableSVG) WriteTo(w io.Writer) (int64, error) {
	var svg strings.Builder
	if _, err := c.Canvas.WriteTo(&svg); err != nil {
		return 0, err
	}
	n, err := portable.WriteString(w, svg.String())
	return int64(n), err
}
