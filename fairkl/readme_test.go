package fairkl_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// The README's Go code is the body of Example, which the tests compile and run.
func TestReadmeExample(t *testing.T) {
	readme, examples := must(os.ReadFile("../README.md")), must(os.ReadFile("example_test.go"))
	block := regexp.MustCompile("(?s)```go\r?\n(.*?)```").FindSubmatch(readme)
	words := func(text []byte) string { return strings.Join(strings.Fields(string(text)), " ") }
	if block == nil || !strings.Contains(words(examples), "func Example() { "+words(block[1])+" }") {
		t.Errorf("the README's code is not the body of Example: %s", block)
	}
}
