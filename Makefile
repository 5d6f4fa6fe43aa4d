# "make test" needs only Go. docs/back-ends.md lists what the other checks need.

BUILD := $(CURDIR)/.build
STATICCHECK := honnef.co/go/tools/cmd/staticcheck@v0.8.2
MODULES = $(shell find . -name '[._]?*' -prune -o -name go.mod -exec dirname {} \;)
PLATFORMS := $(foreach os,linux darwin windows,$(os)/amd64 $(os)/arm64) linux/386 linux/riscv64 js/wasm

.PHONY: test test-race test-purego test-386 test-avx512 test-neon test-old-cpu cross lint model \
	generate check-generated fresh-asm test-python test-install wheel bench

test:
	go test ./...
	go -C gen test ./...
	go -C tour test ./...
	go -C bench test ./...

# The race detector cannot see into assembly, so most tests run on pure Go.
test-race:
	go test -short -race -run 'Threads|Goroutines|Concurren|Cancel' ./fairkl ./internal/engine
	go test -short -race -tags purego ./...

test-purego:
	FAIRKL_EXPECT_BACKEND=generic go test -short -tags purego ./...
	$(call prove,generic,go test -tags noasm)

test-386:
	FAIRKL_EXPECT_BACKEND=generic GOARCH=386 go test -short ./...

# $(call prove,BACKEND,GO TEST) checks that start-up chooses BACKEND, and runs on
# it what is small enough for an emulator: the routine tests and the conformance cases.
define prove
	FAIRKL_EXPECT_BACKEND=$(1) scripts/require-tests "TestStartUpChoice $(call instances,TestRoutinesMatchTwins,$(1))" \
		env $(2) -v ./internal/simd
	FAIRKL_BACKEND=$(1) scripts/require-tests "$(call instances,TestConformance,$(1))" \
		env $(2) -v -run '^TestConformance$$' ./fairkl
endef
instances = $(1)/$(2)/float32 $(1)/$(2)/float64

AVX512_EMULATOR = $(if $(shell grep -sw avx512vl /proc/cpuinfo),,-exec '$(CURDIR)/scripts/run-avx512')

test-avx512:
	$(call prove,avx512,CGO_ENABLED=0 go test $(AVX512_EMULATOR))

test-neon:
	$(call prove,neon,GOARCH=arm64 go test -exec qemu-aarch64)

# Sandy Bridge has AVX without AVX2, and Nehalem has no AVX.
test-old-cpu:
	$(call prove,generic,GOARCH=amd64 go test -exec 'qemu-x86_64 -cpu SandyBridge')
	$(call prove,generic,GOARCH=amd64 go test -exec 'qemu-x86_64 -cpu Nehalem')

# Nearly all the time goes into compiling dependencies, so nothing is optimised.
UNOPTIMISED := -gcflags='all=-N -l -dwarf=false'
LIBRARY := go list -deps -f '{{with .Module}}{{if .Main}}{{$$.ImportPath}}{{end}}{{end}}' ./fairkl/...

# The command brings many more, so it is built once for each other operating system.
cross:
	set -e; for platform in $(PLATFORMS); do \
		echo $$platform; export GOGC=400 CGO_ENABLED=0 GOOS=$${platform%/*} GOARCH=$${platform#*/}; \
		case $$platform in darwin/arm64|windows/amd64) packages=./...;; *) packages=$$($(LIBRARY));; esac; \
		go build $(UNOPTIMISED) $$packages; go vet $(UNOPTIMISED) $$packages; \
	done

lint:
	unformatted=$$(gofmt -d .) && test -z "$$unformatted" || { echo "$$unformatted"; exit 1; }
	set -e; for module in $(MODULES); do \
		echo $$module; go -C $$module vet ./...; go -C $$module run $(STATICCHECK) ./...; go -C $$module mod tidy -diff; \
	done

model:
	GOOS=linux GOARCH=amd64 go test -c -o '$(BUILD)/simd-amd64' ./internal/simd
	GOOS=linux GOARCH=arm64 go test -c -o '$(BUILD)/simd-arm64' ./internal/simd
	go -C gen run ./model -amd64 '$(BUILD)/simd-amd64' -arm64 '$(BUILD)/simd-arm64'

# asm/ is replaced whole, and only once the generator has succeeded.
generate: fresh-asm
	rm -rf asm && mv '$(BUILD)/asm' asm

check-generated: fresh-asm
	diff -ru asm '$(BUILD)/asm'

fresh-asm:
	rm -rf '$(BUILD)/asm'
	go -C gen run . -dir '$(BUILD)/asm'

test-python:
	$(MAKE) -C python test

test-install wheel:
	$(MAKE) -C python $@

bench:
	$(MAKE) -C bench
