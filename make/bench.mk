# Choose what to measure with, for example, make bench BENCH='-measures load -engines duckdb -rows 500000'.
.PHONY: bench

bench: build .tools/dlt .tools/dbt
	@ONCELOAD_TEST_PGBIN="$$(scripts/tool postgres)" SPARK_SETTINGS=tests/bench/spark.conf \
		scripts/with-spark go run ./tests/bench -binary bin/onceload $(BENCH)
