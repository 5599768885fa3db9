# docs/snowflake.md says what each of these shows.
.PHONY: test-snowflake test-snowflake-standin check-snowflake-sql

SNOWFLAKE_SUITE = go test -count=1 -timeout 0 ./tests ./tests/migrations ./tests/releases -run 'TestValues|TestChainsOfEdits|TestAReleasesProjectGoesOn'

test-snowflake: export ONCELOAD_TEST_ENGINE = snowflake
test-snowflake: build
	@test -n "$$ONCELOAD_TEST_SNOWFLAKE" || { echo 'set ONCELOAD_TEST_SNOWFLAKE; see docs/snowflake.md' >&2; exit 2; }
	go test -count=1 -timeout 0 -parallel 8 ./tests/snowflake -run 'TestCases|TestModel|TestTheExamples' -snowflake.all
	$(SNOWFLAKE_SUITE)

# The first command builds the binary that the second uses.
test-snowflake-standin:
	go test -count=1 -timeout 1h ./tests/snowflake -snowflake.all
	ONCELOAD_TEST_ENGINE=standin ONCELOAD_TEST_BINARY=$(CURDIR)/bin/onceload-standin $(SNOWFLAKE_SUITE)

check-snowflake-sql: .tools/snowflake/bin/python .tools/sqlfluff/bin/python
	.tools/snowflake/bin/python tests/snowflake/parse.py sqlglot
	.tools/sqlfluff/bin/python tests/snowflake/parse.py sqlfluff

.tools/snowflake/bin/python:
	micromamba create --quiet --yes --prefix $(CURDIR)/.tools/snowflake --override-channels --channel conda-forge \
		sqlglot=28.10
