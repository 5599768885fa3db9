# docs/spark.md says what each of these shows.
.PHONY: test-spark test-spark-all check-databricks-sql

SPARK_TEST = scripts/with-spark go test -count=1 -timeout 0

test-spark: build
	$(SPARK_TEST) -tags spark ./tests/spark -run 'TestKill|NoOldRows|TestPatterns/^(upsert|append|overwrite|partitions|dump-history|markers)$$'

test-spark-all: export SPARK_SETTINGS = $(CURDIR)/tests/spark/long.conf
test-spark-all: build
	$(SPARK_TEST) -tags spark ./tests/spark -spark.all
	ONCELOAD_TEST_ENGINE=spark $(SPARK_TEST) ./tests -run 'TestValues|TestExpressions|TestCases'

check-databricks-sql: .tools/sqlfluff/bin/python
	.tools/sqlfluff/bin/python -B tests/spark/parse.py

.tools/sqlfluff/bin/python:
	micromamba create --quiet --yes --prefix $(CURDIR)/.tools/sqlfluff --override-channels --channel conda-forge python=3.12 pip
	$@ -m pip install --quiet sqlfluff==4.5.0 || { rm -rf .tools/sqlfluff; exit 1; }
