#!/usr/bin/env bash
# Installs fairkl in each of the four documented ways, outside the checkout, and uses it.
# The argument is a wheel. The other three ways install the last commit, from a git URL.
set -euo pipefail

wheel=$(realpath "$1")
python=$("$PYTHON" -c 'import sys; print(sys.executable)')
checkout=$(git rev-parse --show-toplevel)
commit=$(git rev-parse HEAD)
module=github.com/fairkl/fairkl-go
work=$(mktemp -d)
trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT
cd "$work"

pip_install() {
	"$python" -m pip install --quiet --no-index --no-build-isolation --no-deps --target "$1" "$2"
}

# Python imports from its working directory first, and with an empty PATH it finds no Go.
conform() (
	cd "$1"
	PATH='' "$python" -c 'import fairkl, os; assert fairkl.__file__.startswith(os.getcwd()), fairkl.__file__'
	PATH='' "$python" -m pytest --quiet -p no:cacheprovider "$checkout/python/tests/test_conformance.py"
)

expect() {
	grep -- "$1" || { echo "the output lacks $1" >&2 && false; }
}

echo "== pip install of the wheel"
pip_install wheel "$wheel"
conform wheel

echo "== pip install from a git URL"
pip_install source "git+file://$checkout@$commit#subdirectory=python"
conform source

# The module's own URL leads to the checkout. A module cache of its own keeps this commit out of the user's,
# which serves the dependencies.
GOPROXY="file://$(go env GOMODCACHE)/cache/download,$(go env GOPROXY)"
export GOPROXY GOMODCACHE=$work/modules GOBIN=$work/bin GOPRIVATE=$module GOFLAGS=-trimpath GIT_ALLOW_PROTOCOL=file
export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=url.file://$checkout.insteadOf GIT_CONFIG_VALUE_0=https://$module

# The squared MMD between the points 0 and 1, at σ = 1, is 2 − 2·exp(−1/2).
want='0\.7869386'

echo "== go install"
go install "$module/cmd/fairkl@$commit"
printf 'x\n0\n' >x.csv
printf 'x\n1\n' >y.csv
bin/fairkl mmd x.csv y.csv --sigma 1 --json | expect "$want"

echo "== go get"
mkdir user && cd user
cat >main.go <<GO
package main

import (
	"fmt"

	"$module/fairkl"
)

func main() {
	fmt.Println(fairkl.MMD(fairkl.RBF(1), fairkl.Column([]float64{0}), fairkl.Column([]float64{1})))
}
GO
go mod init user
go get "$module/fairkl@$commit"
go run . | expect "$want"

echo "== a checkout in the place of the module"
rm go.mod go.sum
go mod init user
go mod edit -require "$module@v0.0.0" -replace "$module=$checkout"
go mod tidy
go run . | expect "$want"
