# make [PYTHON=interpreter] [ARGS='flags']. README.md has the flags.
# By default micromamba installs the Python peers. Without it, or with PYTHON= empty, only Go runs.

PEERS := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/fairkl/peers-$(firstword $(shell cksum python/environment.yml))
PYTHON ?= $(if $(shell command -v micromamba),$(PEERS)/bin/python)

.PHONY: bench

bench: $(if $(filter $(PEERS)/%,$(PYTHON)),$(PEERS)/complete)
	go run . -python '$(PYTHON)' $(value ARGS)

$(PEERS)/complete:
	rm -rf '$(PEERS)'
	micromamba create --quiet --yes --prefix '$(PEERS)' --file python/environment.yml
	touch '$@'
