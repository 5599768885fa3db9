# docs/integrations.md, docs/standalone.md and docs/input.md say what each of these shows.
.PHONY: test-dbt test-flyway check-snowflake-tools test-buckets

INTEGRATION_TEST = $(GO_TEST) -tags integrations

test-dbt: build .tools/dbt
	PATH="$(CURDIR)/.tools/dbt/bin:$$PATH" $(INTEGRATION_TEST) ./tests/integrations -run Dbt

test-flyway: build .tools/flyway
	PATH="$$(scripts/tool java):$$PATH" ONCELOAD_TEST_FLYWAY=$(CURDIR)/.tools/flyway $(INTEGRATION_TEST) ./tests/integrations -run Flyway

check-snowflake-tools: .tools/schemachange .tools/snowflake-cli
	.tools/schemachange/bin/python -B tests/snowflake/with_schemachange.py
	.tools/snowflake-cli/bin/python -B tests/snowflake/with_cli.py

test-buckets: build .tools/azurite
	PATH="$(CURDIR)/.tools/azurite/bin:$$PATH" $(INTEGRATION_TEST) ./internal/input/landing ./tests/integrations -run Emulator

.tools/dbt: PACKAGES = dbt-core==1.12.6 dbt-duckdb==1.11.1 dbt-postgres==1.11.0 --compile-bytecode
.tools/dlt: PACKAGES = 'dlt[duckdb,parquet,postgres]==1.31.0' --compile-bytecode
.tools/schemachange: PACKAGES = schemachange==4.4.0
.tools/snowflake-cli: PACKAGES = snowflake-cli==3.31.0

# The dates hold the tools' own dependencies still. An install that fails leaves no folder, so that the next make tries again.
.tools/dbt .tools/dlt .tools/schemachange .tools/snowflake-cli:
	uv="$$(scripts/tool uv)/uv" && "$$uv" venv --quiet --no-python-downloads $@ && "$$uv" pip install --quiet --python $@ \
		--exclude-newer 2026-12-31 --overrides tests/integrations/overrides.txt $(PACKAGES) || { rm -rf $@; exit 1; }

.tools/flyway:
	"$$(scripts/tool maven)/mvn" --quiet --batch-mode --file tests/integrations/pom.xml dependency:copy-dependencies -DoutputDirectory=$(CURDIR)/$@ || { rm -rf $@; exit 1; }

.tools/azurite:
	micromamba create --quiet --yes --prefix $(CURDIR)/$@ --override-channels --channel conda-forge nodejs=22 \
		&& PATH="$(CURDIR)/$@/bin:$$PATH" npm install --global --prefix $(CURDIR)/$@ --ignore-scripts --no-audit --no-fund --no-update-notifier \
		--loglevel error --before 2026-12-31 azurite@3.37.0 || { rm -rf $@; exit 1; }
