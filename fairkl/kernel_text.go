package fairkl

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/fairkl/fairkl-go/internal/api"
	"github.com/fairkl/fairkl-go/internal/archive"
	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/recipe"
)

// String returns the call that makes k.
func (k Kernel) String() string { return k.recipe().String() }

// MarshalText returns the text of [Kernel.String], from which
// [Kernel.UnmarshalText] makes exactly the same kernel. A kernel with a bad
// parameter, or with a caller's function in it, gives [ErrParameter].
func (k Kernel) MarshalText() ([]byte, error) { return k.recipe().MarshalText() }

// UnmarshalText sets k to the kernel that text spells as a call, such as
// "Sum(RBF(2), Linear())". Bad text gives [ErrParameter], and leaves k as it was.
func (k *Kernel) UnmarshalText(text []byte) error {
	const longestText = 1 << 16
	if len(text) > longestText {
		return check.Fail(ErrParameter, "the kernel's text has %d bytes, but may have %d", len(text), longestText)
	}
	p := parser{text: string(text)}
	parsed, err := p.kernel(1)
	if err != nil {
		return err
	}
	if p.skipSpace(); p.at < len(p.text) {
		return p.expected("the end")
	}
	*k = parsed
	return nil
}

// parser reads calls of constructors, whose Go types say what arguments they take.
type parser struct {
	text string
	at   int
}

func (p *parser) kernel(depth int) (Kernel, error) {
	if depth > recipe.Deepest {
		return Kernel{}, check.Fail(ErrParameter, "the kernel is nested more than %d deep", recipe.Deepest)
	}
	name := p.word()
	constructor, known := constructors[name]
	if !known {
		return Kernel{}, p.expected("the name of a kernel")
	}
	if p.at += len(name); !p.accept('(') {
		return Kernel{}, p.expected(`"("`)
	}
	var args []any
	signature := reflect.TypeOf(constructor)
	for i := 0; i < signature.NumIn() || signature.IsVariadic() && i <= recipe.Largest; i++ {
		if i > 0 && !p.accept(',') {
			if i < signature.NumIn() && !signature.IsVariadic() {
				return Kernel{}, p.expected(fmt.Sprintf("argument %d of %s", i+1, name))
			}
			break
		}
		arg, err := p.argument(signature.In(min(i, signature.NumIn()-1)).Kind(), depth)
		if err != nil {
			return Kernel{}, err
		}
		args = append(args, arg)
	}
	k := construct(name, args)
	if k.check() == nil && !p.accept(')') {
		return Kernel{}, p.expected(`")"`)
	}
	return k, k.check()
}

func (p *parser) argument(kind reflect.Kind, depth int) (arg any, err error) {
	word, wanted := p.word(), "a number"
	switch kind {
	case reflect.Float64:
		arg, err = strconv.ParseFloat(word, 64)
	case reflect.Int:
		wanted = "a whole number"
		arg, err = strconv.Atoi(word)
	default:
		return p.kernel(depth + 1)
	}
	if err != nil {
		return nil, p.expected(wanted)
	}
	p.at += len(word)
	return arg, nil
}

// word returns the next name or number, without passing it.
func (p *parser) word() string {
	p.skipSpace()
	rest := p.text[p.at:]
	if end := strings.IndexAny(rest, "(),"+spaces); end >= 0 {
		return rest[:end]
	}
	return rest
}

func (p *parser) accept(symbol byte) bool {
	if p.skipSpace(); p.at == len(p.text) || p.text[p.at] != symbol {
		return false
	}
	p.at++
	return true
}

const spaces = " \t\r\n"

func (p *parser) skipSpace() { p.at = len(p.text) - len(strings.TrimLeft(p.text[p.at:], spaces)) }

func (p *parser) expected(what string) error {
	return check.Fail(ErrParameter, "the kernel's text needs %s at byte %d, but has %.20q", what, p.at, p.text[p.at:])
}

// construct calls a constructor by name.
func construct(name string, args []any) Kernel {
	values := make([]reflect.Value, len(args))
	for i, arg := range args {
		values[i] = reflect.ValueOf(arg)
	}
	return reflect.ValueOf(constructors[name]).Call(values)[0].Interface().(Kernel)
}

// getKernel leaves any error in the file.
func getKernel(file *archive.File, name string) (k Kernel) {
	api.GetKernel(file, name, &k)
	return k
}
