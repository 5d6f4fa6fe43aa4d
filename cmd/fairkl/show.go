package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/spf13/pflag"
)

// A field is one line of text output.
type field struct{ name, value string }

func addJSONFlag(flags *pflag.FlagSet) *bool {
	return flags.Bool("json", false, "print one JSON object")
}

// show prints the outcome of a command.
func show(w io.Writer, outcome interface{ fields() []field }, asJSON bool) error {
	var text strings.Builder
	if asJSON {
		object, err := json.Marshal(outcome)
		if err != nil {
			return err
		}
		fmt.Fprintln(&text, printable(string(object)))
	} else {
		for _, f := range outcome.fields() {
			fmt.Fprintf(&text, "%-9s %s\n", f.name, printable(f.value))
		}
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// printable escapes what a terminal would act on instead of showing. The escapes
// are JSON's, so an encoded object keeps its meaning.
func printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if strconv.IsGraphic(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}
