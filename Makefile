# make build, make demo and make test need only Go, a C compiler and make. DEVELOPERS.md explains the rest.

# pg_query_go v5 defines strchrnul, which macOS has had since 15.4.
ifeq ($(shell uname -s),Darwin)
export CGO_CFLAGS += -O2 -DHAVE_STRCHRNUL -mmacosx-version-min=15.4
export MACOSX_DEPLOYMENT_TARGET = 15.4
endif

export PATH := $(CURDIR)/.tools/bin:$(PATH)
export ONCELOAD_TEST_BINARY = $(CURDIR)/bin/onceload

# Go's test cache cannot see that the binary under test has changed.
GO_TEST = ONCELOAD_TEST_PGBIN="$$(scripts/tool postgres)" go test -count=1

.PHONY: build demo test test-s3 golden lint clean

build:
	go build -o bin/onceload ./cmd/onceload

demo: build
	@scripts/demo

test: build
	$(GO_TEST) ./...

test-s3: build
	PATH="$$(scripts/tool seaweedfs):$$PATH" $(GO_TEST) -tags s3 -run S3 ./internal/landing ./tests

golden:
	go test ./compiler/... -run 'Golden|Cases' -update

lint:
	"$$(scripts/tool golangci-lint)/golangci-lint" run ./...

clean:
	rm -rf bin dist

include $(wildcard make/*.mk)
