# make build, make demo and make test need only Go, a C compiler and make, and the last also Python. DEVELOPERS.md explains the rest.

# pg_query_go v5 defines strchrnul, which macOS has had since 15.4.
ifeq ($(shell uname -s),Darwin)
export CGO_CFLAGS += -O2 -DHAVE_STRCHRNUL -mmacosx-version-min=15.4
export MACOSX_DEPLOYMENT_TARGET = 15.4
endif

export ONCELOAD_TEST_BINARY = $(CURDIR)/bin/onceload

# Go's test cache cannot see that the binary under test has changed.
GO_TEST = ONCELOAD_TEST_PGBIN="$$(scripts/tool postgres)" go test -count=1

.PHONY: build build-stepwise demo test test-s3 test-postgres-18 test-race test-stepwise test-stepwise-cases golden vet lint clean

build:
	go build -o bin/onceload ./cmd/onceload

demo: build
	@scripts/demo

test: build
	$(GO_TEST) -timeout 30m ./...

test-s3: build
	PATH="$$(scripts/tool seaweedfs):$$PATH" $(GO_TEST) -tags s3 -run S3 ./internal/input/landing ./tests/operating

test-postgres-18: build
	ONCELOAD_TEST_PGBIN="$$(scripts/tool postgres-18)" go test -count=1 -timeout 30m \
		-skip './^duckdb$$|././^duckdb$$|./././^duckdb$$' ./tests ./tests/migrations ./tests/standalone ./tests/releases

# The detector goes in the binary under test, since that is where tables compile and load in parallel.
test-race:
	go build -race -o bin/onceload-race ./cmd/onceload
	export ONCELOAD_TEST_BINARY=$(CURDIR)/bin/onceload-race GORACE='halt_on_error=1 atexit_sleep_ms=0'; \
		$(GO_TEST) -timeout 30m ./tests ./tests/standalone ./tests/faults -run 'TestModel|RunnersTables|TakeTurns|TestKill'

# With this tag DuckDB commits each statement alone, as a warehouse would.
STEPWISE_TEST = ONCELOAD_TEST_BINARY=$(CURDIR)/bin/onceload-stepwise $(GO_TEST) -tags stepwise

build-stepwise:
	go build -tags stepwise -o bin/onceload-stepwise ./cmd/onceload

test-stepwise: build-stepwise
	$(STEPWISE_TEST) -timeout 1h ./tests/stepwise

# The case change-type has a failed migration undo the one before it, which takes a transaction.
test-stepwise-cases: build-stepwise
	$(STEPWISE_TEST) -timeout 1h ./tests ./tests/migrations -run 'TestCases|TestModel|TestChainsOfEdits' \
		-skip './^postgres$$|././^postgres$$|./././^postgres$$|TestCases/evolving/^change-type$$'

golden:
	go test ./compiler ./compiler/internal/spec -update

vet:
	go vet ./...
	go vet -tags bigquery,integrations,s3,spark,standin,stepwise ./...
	go vet -C tests/bigquery/typecheck ./...

lint:
	"$$(scripts/tool golangci-lint)/golangci-lint" run ./...
	linter="$$(scripts/tool golangci-lint)/golangci-lint"; cd tests/bigquery/typecheck && "$$linter" run ./...
	"$$(scripts/tool ruff)/ruff" check --no-cache .
	scripts/dead-code

clean:
	rm -rf bin dist

include $(wildcard make/*.mk)
