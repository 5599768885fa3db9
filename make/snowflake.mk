# docs/snowflake.md says what each of these shows.
.PHONY: test-snowflake test-snowflake-standin check-snowflake-sql

test-snowflake: build
	@test -n "$$ONCELOAD_TEST_SNOWFLAKE" || { echo 'set ONCELOAD_TEST_SNOWFLAKE; see docs/snowflake.md' >&2; exit 2; }
	go test -count=1 -timeout 0 -parallel 8 ./tests/snowflake -run 'TestCases|TestModel' -snowflake.all -snowflake.account

test-snowflake-standin:
	go test -count=1 -timeout 1h ./tests/snowflake -snowflake.all

check-snowflake-sql: .tools/sqlglot/bin/python
	command -v sqlfluff >/dev/null || { sudo=$$([ "$$(id -u)" = 0 ] || echo sudo); $$sudo apt-get update && $$sudo apt-get install --yes sqlfluff; }
	.tools/sqlglot/bin/python tests/snowflake/parse.py sqlglot
	/usr/bin/python3 tests/snowflake/parse.py sqlfluff

.tools/sqlglot/bin/python:
	micromamba create --quiet --yes --prefix $(CURDIR)/.tools/sqlglot --override-channels --channel conda-forge sqlglot=28.10
