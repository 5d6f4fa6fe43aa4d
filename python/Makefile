# PYTHON needs the packages in environment.yml. ../.ci/python installs them and runs these targets.
PYTHON ?= python3

STATICCHECK := honnef.co/go/tools/cmd/staticcheck@v0.8.2

.PHONY: test library lint wheel test-install

test: library
	$(PYTHON) -m pytest -c pyproject.toml tests ../tour

# After this, the package can be imported from this directory.
library:
	$(PYTHON) setup.py --quiet build_ext --inplace

lint: export CGO_CPPFLAGS = '-I$(shell $(PYTHON) -c 'import sysconfig; print(sysconfig.get_path("include"))')'
lint:
	$(PYTHON) -m ruff check ..
	$(PYTHON) -m ruff format --diff ..
	$(PYTHON) -m mypy fairkl
	go vet -tags python ./shim
	go run $(STATICCHECK) -tags python ./shim

# setuptools would pack whatever an earlier build has left behind.
wheel:
	rm -rf build dist
	$(PYTHON) -m pip wheel --no-build-isolation --no-deps --wheel-dir dist .

test-install: wheel
	PYTHON='$(PYTHON)' tests/install.sh dist/*.whl
