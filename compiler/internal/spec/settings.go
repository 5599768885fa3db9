package spec

import (
	"cmp"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/onceload/onceload/compiler/internal/diag"
	"github.com/onceload/onceload/compiler/internal/table"
)

var (
	settingsShape   = block("the settings", (*settingsKeys).keys)
	defaultsShape   = block("defaults", (*specKeys).inheritable).orBlank()
	snowflakeShape  = block("snowflake", (*snowflakeKeys).keys).orBlank()
	databricksShape = block("databricks", (*databricksKeys).keys).orBlank()
	dialectsShape   = someOf(oneOf([]string{"duckdb", "postgres", "snowflake", "spark", "databricks", "bigquery", "redshift"}, map[string]string{"pg": "postgres", "duck": "duckdb"}))
	ignoreShape     = listOf(glob).orBlank()

	versionShape = scalar(jsonschema.Schema{Enum: []any{1}}, func(text string) (int, *problem) {
		if text != "1" {
			return 0, problemf(codeValue, "this onceload reads version 1, not %s", quoted(text)).fixf("write version: 1, or upgrade onceload")
		}
		return 1, nil
	})
)

type settingsKeys struct {
	version                                    opt[int]
	dialects, ignore                           words
	specs, out, landing, schema, stagingSchema opt[string]
	defaults                                   opt[specKeys]
	snowflake                                  opt[snowflakeKeys]
	databricks                                 opt[databricksKeys]
}

func (s *settingsKeys) keys() []key {
	return []key{
		define("version", &s.version, &versionShape, "The version of this format: `1`."),
		define("dialects", &s.dialects, &dialectsShape, "Any of `duckdb` (default), `postgres`, `snowflake`, `spark`, `databricks`, `bigquery` and `redshift`.").alias("engine engines targets"),
		define("specs", &s.specs, &folder, "The folder of specs. Default `specs`.").alias("specs_dir models"),
		define("out", &s.out, &folder, "The folder of generated SQL. Default `sql`.").alias("output out_dir output_dir sql"),
		define("landing", &s.landing, &landingPlace, "The folder of data files, an `s3://`, `gs://` or `azblob://` URL, `@stage` on Snowflake, or `@inbox` on Databricks. Default `landing`.").
			alias("landing_dir data input"),
		define("ignore", &s.ignore, &ignoreShape, "Globs of files in the landing place that no table is meant to read, so that `status` does not list them.").alias("exclude ignored"),
		define("schema", &s.schema, &schemaName, "The schema of the tables. Default: the connection's.").alias("target_schema"),
		define("staging_schema", &s.stagingSchema, &schemaName, "The schema of everything else. Default: the connection's.").alias("raw_schema staging"),
		define("defaults", &s.defaults, &defaultsShape, "Spec keys that every table inherits."),
		define("snowflake", &s.snowflake, &snowflakeShape, "Settings for Snowflake."),
		define("databricks", &s.databricks, &databricksShape, "Settings for Databricks."),
	}
}

type databricksKeys struct{ continuous opt[bool] }

func (d *databricksKeys) keys() []key {
	return []key{define("continuous", &d.continuous, &boolean, "`true` also writes `pipe.sql`, which has Auto Loader gather the files of a volume.")}
}

type snowflakeKeys struct {
	stage, warehouse, notifications, piiRole opt[string]
	continuous                               opt[bool]
}

func (s *snowflakeKeys) settings() table.Snowflake {
	return table.Snowflake{
		Stage: s.stage.or(table.OwnPrefix + "landing"), Continuous: s.continuous.v, Warehouse: s.warehouse.v,
		Notifications: s.notifications.v, PIIRole: s.piiRole.v,
	}
}

var accountObject = nameShape(table.MaxName, func(string, *problem) *problem { return nil })

func (s *snowflakeKeys) keys() []key {
	return []key{
		define("stage", &s.stage, &stageName, "The stage that stands for the landing folder, as `name` or `schema.name`. Default `onceload_landing`."),
		define("continuous", &s.continuous, &boolean, "`true` also writes `pipe.sql` and `task.sql`."),
		define("warehouse", &s.warehouse, &accountObject, "The warehouse of the tasks. Default: serverless."),
		define("notification_integration", &s.notifications, &accountObject, "The integration that tells pipes of new files on Google Cloud or Azure."),
		define("pii_role", &s.piiRole, &accountObject, "Masks `pii` columns for all but this role. Needs Enterprise Edition."),
	}
}

// settings is what the specs need of onceload.yaml.
type settings struct {
	table.Settings
	schema   string
	defaults specKeys
	// defaultsLost means that specs cannot be judged as a whole, since what they inherit is unknown.
	defaultsLost bool
	// failed means that the file has an error, which any table may have inherited.
	failed bool
}

func readSettings(f File) (*settings, []diag.Diagnostic) {
	r := newReader(cmp.Or(f.Path, "onceload.yaml"))
	var written opt[settingsKeys]
	if root := r.load(f.Content); root != nil && root.kind != nullNode {
		settingsShape.readInto(r, root, root, &written)
	}
	k := written.v
	s := &settings{
		Settings: table.Settings{
			Dialects:      values(k.dialects),
			Specs:         k.specs.or("specs"),
			Out:           k.out.or("sql"),
			Landing:       k.landing.or("landing"),
			StagingSchema: k.stagingSchema.v,
			Snowflake:     k.snowflake.v.settings(),
			Databricks:    table.Databricks{Continuous: k.databricks.v.continuous.v},
			At:            diag.Place{File: r.file.path},
		},
		schema:       k.schema.v,
		defaults:     k.defaults.v,
		defaultsLost: written.bad || k.defaults.bad || len(r.strays) > 0,
	}
	if len(s.Dialects) == 0 {
		s.Dialects = []string{"duckdb"}
	}
	for _, pattern := range values(k.ignore) {
		s.Ignore = append(s.Ignore, table.Source{Path: pattern}.Glob())
	}
	if k.dialects.given() {
		s.At = k.dialects.key.place()
	}
	r.refuseRepeats(k.dialects)
	for _, kept := range []string{s.Specs, s.Landing} {
		if s.Out == "." || strings.HasPrefix(kept+"/", s.Out+"/") {
			r.fail(cmp.Or(k.out.at, k.specs.at, k.landing.at),
				problemf(codeConflict, "generate rewrites the folder %s, which holds %s", quoted(s.Out), quoted(kept)).fixf("give out a folder of its own"))
			break
		}
	}
	s.failed = diag.HasErrors(r.found)
	return s, r.found
}

func (r *reader) refuseRepeats(list words) {
	seen := map[string]bool{}
	for _, item := range list.v {
		if item.ok() && seen[item.v] {
			r.fail(item.at, problemf(codeDuplicateName, "%s is in the list twice", quoted(item.v)).fixf("remove one"))
		}
		seen[item.v] = true
	}
}
