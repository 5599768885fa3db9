# docs/bigquery.md and docs/redshift.md say what each of these shows.
.PHONY: check-bigquery-sql check-redshift-sql test-bigquery test-warehouses-all bin/typecheck

TYPECHECK_TEST = ONCELOAD_TEST_TYPECHECK=$(CURDIR)/bin/typecheck $(GO_TEST) -timeout 1h -tags bigquery ./tests/warehouses

bin/typecheck:
	go build -C tests/bigquery/typecheck -o $(CURDIR)/$@ .

check-bigquery-sql: build bin/typecheck .tools/sqlfluff/bin/python
	go test -C tests/bigquery/typecheck ./...
	$(TYPECHECK_TEST) -run 'GoogleSQL|Aliases'
	.tools/sqlfluff/bin/python -B tests/warehouses/parse.py bigquery

check-redshift-sql: .tools/sqlfluff/bin/python
	.tools/sqlfluff/bin/python -B tests/warehouses/parse.py redshift

test-bigquery: build
	scripts/with-bigquery go test -count=1 -tags bigquery ./internal/run/engine/bigquery ./tests/warehouses -run Emulator

test-warehouses-all: build bin/typecheck
	$(TYPECHECK_TEST) -skip Emulator -warehouses.all
	ONCELOAD_TEST_ENGINE=redshift $(GO_TEST) -timeout 1h ./tests -run 'TestValues|TestExpressions'
