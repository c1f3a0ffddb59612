STATICCHECK_VERSION := v0.8.2
STATICCHECK := $(CURDIR)/bin/staticcheck-$(STATICCHECK_VERSION)/staticcheck

# Benchmarks against peers, and the examples, are modules of their own.
MODULES := $(sort $(dir $(shell find . -name go.mod -not -path '*/testdata/*')))

# Tests run in their own folders, so they need these as absolute paths.
absolute = $(if $(filter-out /%,$(firstword $($1))),$1="$(CURDIR)/$($1)")
TEST_ENV := $(call absolute,MCP_SPEC_DIR) $(call absolute,MCPWIRE_TESTDATA)

.PHONY: generate test test-full fuzz lint

# Compiling is most of the tests' time, and goes faster without the information
# for debuggers. The go commands that tests run inherit this, and so share the cache.
generate test: export GOFLAGS := $(shell go env GOFLAGS) -gcflags=all=-dwarf=false

generate:
	@go run ./gen/internal/bootstrap
	@go run ./contract/internal/hosts/writepage

# With two cores, a third job fills the time in which tests wait.
JOBS := $(if $(filter 2,$(shell getconf _NPROCESSORS_ONLN)),-p 3)

# "make lint" runs vet.
test:
	$(strip $(TEST_ENV) go test $(JOBS) -vet=off ./...)
	@test -n "$$MCPWIRE_FULL" || echo "SKIPPED: compiling newly generated code, the manual's commands, other slow tests, and most cases of the property and load tests. 'make test-full' runs them." >&2
	@test -n "$$MCP_SPEC_DIR" || echo "SKIPPED: the tests against the published schemas and examples. Set MCP_SPEC_DIR to run them." >&2
	@test -n "$$MCPWIRE_TESTDATA" || echo "SKIPPED: the tests on recorded traffic, cases and tools. Set MCPWIRE_TESTDATA to run them." >&2
	@command -v mcp-server-everything >/dev/null || echo "SKIPPED: the tests against npm's server-everything. 'make everything' runs them." >&2

test-full race soak: export MCPWIRE_FULL := 1
test-full: test

# Go runs one fuzz target at a time.
FUZZTIME ?= 10m
FUZZ ?= FuzzScanner FuzzFrames FuzzDecoders FuzzPlan

fuzz:
	@for target in $(FUZZ); do \
		echo "$$target for $(FUZZTIME)"; \
		case $$target in FuzzPlan) package=./schema/validate;; *) package=./internal/tests/proof;; esac; \
		go test $$package -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 50x || exit 1; \
	done

lint: | bin/staticcheck-$(STATICCHECK_VERSION)
	@unformatted=$$(gofmt -l .) && test -z "$$unformatted" || { echo "gofmt would change: $$unformatted" >&2; exit 1; }
	@for module in $(MODULES); do \
		echo "vet and staticcheck $$module"; \
		(cd "$$module" && go vet ./... && "$(STATICCHECK)" ./...) || exit 1; \
	done

# Installed apart, so that its dependencies stay out of go.mod.
bin/staticcheck-$(STATICCHECK_VERSION):
	GOBIN="$(CURDIR)/$@" go install honnef.co/go/tools/cmd/staticcheck@$(STATICCHECK_VERSION)

ROUNDS ?= 7

.PHONY: bench footprint

bench:
	@cd compare && go run ./bench -rounds $(ROUNDS)

footprint:
	@compare/footprint/measure

CONFORMANCE_SUITE := @modelcontextprotocol/conformance@0.2.0-alpha.12

.PHONY: conformance

conformance:
	@go build -o bin/conformance/ ./examples/server ./internal/cmd/clientdriver ./internal/cmd/conformance
	@scripts/with-node -p $(CONFORMANCE_SUITE) bin/conformance/conformance bin/conformance/server bin/conformance/clientdriver bin/conformance/results

.PHONY: conformance-proxy

conformance-proxy:
	@go build -o bin/conformance/ ./examples/server ./cmd/mcpwire ./internal/cmd/conformance
	@scripts/with-node -p $(CONFORMANCE_SUITE) bin/conformance/conformance -proxy bin/conformance/server bin/conformance/mcpwire bin/conformance/results/proxy

.PHONY: lint-tools

# The code generated from the shared tool lists exists only while this test runs.
lint-tools: | bin/staticcheck-$(STATICCHECK_VERSION)
	$(strip $(TEST_ENV) MCPWIRE_FULL=1 STATICCHECK="$(STATICCHECK)" go test -count=1 -v -run TestCompiled ./gen/internal/tools)

SERVER_EVERYTHING := @modelcontextprotocol/server-everything@2026.8.31

.PHONY: everything

# With MCPWIRE_NPM set, a test that lacks the server fails instead of being skipped.
everything:
	@MCPWIRE_NPM=1 scripts/with-node -p $(SERVER_EVERYTHING) go test -count=1 -v -run ServerEverything ./proxy ./internal/cli/probe

.PHONY: drill

drill:
	go test -count=1 -timeout 20m ./internal/tests/drill -drill

.PHONY: examples-test

examples-test:
	@.ci/examples

.PHONY: contrib-test

contrib-test:
	@for module in $(filter ./contrib/%,$(MODULES)); do (cd "$$module" && go test ./...) || exit 1; done
	@command -v redis-server >/dev/null || echo "SKIPPED: the tests against Redis. .ci/install-redis installs it." >&2

.PHONY: race soak interop

# -short cuts the tests of 10,000 connections to 1,000.
race:
	$(strip $(TEST_ENV) go test -race -short ./dispatch/... ./transport/... ./proxy ./internal/cli/tap ./examples/... ./internal/tests/soak ./internal/tests/replicas)

SOAK ?= 10m

soak:
	go test -race -count=1 -timeout 0 -v ./internal/tests/soak -soak $(SOAK)

interop:
	cd compare && go test ./interop ./wrapped ./length

PLATFORMS ?= windows/amd64 darwin/arm64 linux/386

.PHONY: install-test cross api api-check

install-test:
	@.ci/install

# The module of comparisons is left out: it is mostly other people's code.
# Nothing that is built here is run, so it is not optimized.
cross: UNOPTIMIZED := -gcflags='all=-N -l -dwarf=false'
cross:
	@for platform in $(PLATFORMS); do \
		echo "build and vet for $$platform"; \
		export GOOS=$${platform%/*} GOARCH=$${platform#*/}; \
		for module in $(filter-out ./compare/,$(MODULES)); do \
			(cd "$$module" && go build $(UNOPTIMIZED) ./... && go vet $(UNOPTIMIZED) ./...) || exit 1; \
		done; \
	done

api:
	@go run ./internal/cmd/api -update

api-check:
	@go run ./internal/cmd/api
