package table

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// A kind is what a cell holds.
type kind int

const (
	word kind = iota
	number
	missing
	infinite
	formatted // a number dressed for display, such as 12% or 1,234.5
)

func kindOf(cell string) kind {
	if _, _, ok := parseNumber(cell); ok {
		return number
	}
	switch fold(cell) {
	case "", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "null":
		return missing
	case "inf", "+inf", "-inf", "infinity", "+infinity", "-infinity":
		return infinite
	}
	bare := strings.TrimLeft(strings.Map(dropDecoration, canonical(cell)), "+-−")
	if bare != "" && strings.TrimFunc(bare, unicode.IsDigit) == "" {
		return formatted
	}
	return word
}

func dropDecoration(r rune) rune {
	if strings.ContainsRune(".,'’%", r) || unicode.In(r, unicode.Sc, unicode.Zs) {
		return -1
	}
	return r
}

// canonical gives one form to texts that differ only in their spaces, in
// characters that do not show, or in how Unicode composes them.
func canonical(text string) string {
	return strings.Join(strings.Fields(invisible.Replace(norm.NFKC.String(colourCode.ReplaceAllString(text, "")))), " ")
}

// invisible removes the padding of fixed-width exports, and what comes along with
// text from the web: zero-width spaces, soft hyphens, and marks of direction and byte order.
var invisible = strings.NewReplacer("\x00", "", "\u200b", "", "\u00ad", "", "\u200e", "", "\u200f", "", "\ufeff", "")

// colourCode matches what a program that writes for a terminal, such as grep, puts around a word.
var colourCode = regexp.MustCompile("\x1b\\[[0-9;:]*[mK]")

// fold is canonical without regard to letter case.
func fold(text string) string { return strings.ToLower(canonical(text)) }
