package main

import (
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/fairkl/fairkl-go/fairkl"
)

const people = "sex,town,score\nf,Oslo,0\nm,Oslo,2\nf,Rome,NA\nf,Rome,0\nm,Rome,2\n"

func TestReports(t *testing.T) {
	workIn(t, map[string]string{"people.csv": people, "comma.csv": "2023;2024\n1,000;0\n3,000;0\n"})
	for line, want := range map[string]string{
		"mmd people.csv --by sex --kernel linear --drop-missing": `mmd       4, squared
x         people.csv where sex is "f": 2 × 3
y         people.csv where sex is "m": 2 × 3
kernel    linear
dropped   1 of the rows, for a missing value
one-hot   column "town": ["Oslo" "Rome"]
`,
		"mmd people.csv --by sex --kernel linear --drop-missing --json": `{"statistic":"mmd","value":4,"debiased":false,` +
			`"x":{"file":"people.csv","rows":2,"columns":3,"by":"sex","group":"f"},` +
			`"y":{"file":"people.csv","rows":2,"columns":3,"by":"sex","group":"m"},"kernel":"linear","standardized":false,` +
			`"dtype":"float64","dropped_rows":1,"categorical":[{"column":"town","levels":["Oslo","Rome"]}]}` + "\n",
		"cka diabetes.csv --x progression --y progression --sigma-y 75": `cka       1
x         diabetes.csv [progression]: 442 × 1
y         diabetes.csv [progression]: 442 × 1
kernel    rbf, sigma 75 (median), sigma-y 75 (given)
`,
		"embed comma.csv --header yes --decimal comma --features 3 -o z.npy": `wrote     z.npy: 2 × 3 float64
x         comma.csv: 2 × 2
method    dense
kernel    rbf, sigma 2 (median)
seed      0
`,
	} {
		if got := succeed(t, line, ""); got != want {
			t.Errorf("%s:\n%swant\n%s", line, got, want)
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const name = "é\x1b[2J\u009b\u202e\U000e0041<b>"
	workIn(t, map[string]string{"x.csv": name + ",v\na,1\nb,2\n"})
	for _, line := range []string{"cka x.csv --x " + name, "cka x.csv --json --x " + name, "cka x.csv --debiased --x " + name, "cka " + name} {
		_, stdout, stderr := execute(t, line, "")
		if got := stdout + stderr; strings.ContainsAny(got, "\x1b\u009b\u202e\U000e0041") || !strings.Contains(got, `é\u001b[2J`) {
			t.Errorf("%q printed %q", line, got)
		}
	}
	if got := object(t, "cka x.csv --x 1")["categorical"].([]any)[0].(map[string]any)["column"]; got != name {
		t.Errorf("the name came back as %q", got)
	}
}

func TestInfo(t *testing.T) {
	if got := object(t, "info"); got["backend"] != must(fairkl.Backend()) || got["threads"] != float64(runtime.GOMAXPROCS(0)) {
		t.Errorf("info is %v", got)
	}
}

func TestEveryHelpHasAnExample(t *testing.T) {
	lines := []string{"--help"}
	for _, cmd := range rootCommand().Commands() {
		lines = append(lines, cmd.Name()+" --help")
	}
	for _, line := range lines {
		if help := succeed(t, line, ""); !strings.Contains(help, "Examples:\n  fairkl "+strings.TrimSpace(strings.TrimSuffix(line, "--help"))) {
			t.Errorf("%s has no example:\n%s", line, help)
		}
	}
}

func TestProgressIsForLongRunsOnATerminal(t *testing.T) {
	var screen strings.Builder
	piped, short := newProgress(&screen), &progress{terminal: &screen, quietUntil: time.Now().Add(time.Hour)}
	piped.quietUntil = time.Time{}
	piped.stage("cka")(0.5)
	short.stage("cka")(0.5)
	if screen.Len() > 0 {
		t.Fatalf("drew %q", screen.String())
	}

	long := &progress{terminal: &screen}
	report := long.stage("cka")
	report(1)
	report(0.255)
	long.close()
	report(0.9)
	if got := screen.String(); !strings.Contains(got, "cka  25%") || !strings.HasSuffix(got, "  \r") {
		t.Errorf("drew %q, want a bar that starts over and is then erased", got)
	}
}
