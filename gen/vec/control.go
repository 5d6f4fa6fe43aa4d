package vec

import "fmt"

func (b Builder) label(name string) string {
	b.labels++
	return fmt.Sprint(name, b.labels)
}

func (b Builder) mark(label string) { b.emit(Inst{Op: OpLabel, Label: label}) }

func (b Builder) jump(op Op, x Int, limit int, label string) {
	b.emit(Inst{Op: op, Args: []*Value{x.Value}, Imm: limit, Label: label})
}

// If runs body when x is positive.
func (b Builder) If(x Int, body func()) {
	end := b.label("skip")
	b.jump(OpJumpBelow, x, 1, end)
	body()
	b.mark(end)
}

// IfElse runs then when x is positive, and otherwise when it is not.
func (b Builder) IfElse(x Int, then, otherwise func()) {
	end := b.label("join")
	b.If(x, func() {
		then()
		b.emit(Inst{Op: OpJump, Label: end})
	})
	otherwise()
	b.mark(end)
}

// Switch generates body for each n from first to last, and runs the one that x equals.
func (b Builder) Switch(x Int, first, last int, body func(n int)) {
	if first == last {
		body(first)
		return
	}
	b.IfElse(b.Offset(x, -first), func() { b.Switch(x, first+1, last, body) }, func() { body(first) })
}

// While runs body for as long as x is at least limit.
func (b Builder) While(x Int, limit int, body func()) {
	top, end := b.label("loop"), b.label("done")
	b.jump(OpJumpBelow, x, limit, end)
	b.mark(top)
	body()
	b.jump(OpJumpAtLeast, x, limit, top)
	b.mark(end)
}

// Count uses up left in the given steps, largest first, and leaves in it what
// is less than the last step. It generates body once for each step.
func (b Builder) Count(left Int, steps []int, body func(step int)) {
	for _, step := range steps {
		b.While(left, step, func() {
			body(step)
			b.Advance(-step, left)
		})
	}
}

// Range is Count over the integer at count, with a running index.
func (b Builder) Range(count Addr, steps []int, body func(i Int, step int)) {
	i := b.Int(0)
	b.Count(b.Read(count), steps, func(step int) {
		body(i, step)
		b.Advance(step, i)
	})
}

// Each runs body for every index below the integer at count.
func (b Builder) Each(count Addr, body func(i Int)) {
	b.Range(count, []int{1}, func(i Int, _ int) { body(i) })
}
