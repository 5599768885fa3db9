package spark

import (
	"context"
	"database/sql/driver"

	connect "github.com/apache/spark-connect-go/spark/sql"

	"github.com/onceload/onceload/internal/run/engine/delta"
)

// settings are what the generated SQL counts on, whatever the server's defaults are.
var settings = []struct{ key, value string }{
	{"spark.sql.ansi.enabled", "true"},
	{"spark.sql.session.timeZone", "UTC"},
	{"spark.sql.timestampType", "TIMESTAMP_LTZ"},
	{"spark.sql.caseSensitive", "false"},
	{"spark.sql.scripting.enabled", "true"},
	{"spark.sql.parser.escapedStringLiterals", "false"},
	{"spark.sql.variable.substitute", "false"},
	{"spark.sql.legacy.timeParserPolicy", "CORRECTED"},
	{"spark.sql.parquet.datetimeRebaseModeInWrite", "CORRECTED"},
	{"spark.sql.parquet.int96RebaseModeInWrite", "CORRECTED"},
	{"spark.sql.files.ignoreMissingFiles", "false"},
	{"spark.sql.files.ignoreCorruptFiles", "false"},
	// max_shrink takes a level for each snapshot.
	{"spark.sql.cteRecursionLevelLimit", "1000000"},
	// Typing a row makes a longer method than this, which the JVM would interpret rather than compile.
	{"spark.sql.codegen.hugeMethodLimit", "8000"},
}

// Dial implements delta.Server.
func (d *DB) Dial(ctx context.Context) (delta.Client, error) {
	spark, err := connect.NewSessionBuilder().WithChannelBuilder(d.address).Build(ctx)
	if err != nil {
		return nil, err
	}
	for _, setting := range settings {
		if err := spark.Config().Set(ctx, setting.key, setting.value); err != nil {
			return nil, err
		}
	}
	return session{spark}, nil
}

// session is a delta.Client. The server frees it once it has been idle for a while, since the library cannot end it.
type session struct{ spark connect.SparkSession }

func (session) Close() error { return nil }

// ExecContext fetches even a result that nobody reads, since Spark runs a query only then.
func (s session) ExecContext(ctx context.Context, statement string, _ []driver.NamedValue) (driver.Result, error) {
	result, err := s.collect(ctx, statement)
	if err != nil {
		return nil, err
	}
	return affected(result), nil
}

func (s session) QueryContext(ctx context.Context, statement string, _ []driver.NamedValue) (driver.Rows, error) {
	return s.collect(ctx, statement)
}

func (s session) collect(ctx context.Context, statement string) (*rows, error) {
	frame, err := s.spark.Sql(ctx, statement)
	if err != nil {
		return nil, err
	}
	table, err := frame.ToArrow(ctx)
	if err != nil {
		return nil, err
	}
	return newRows(*table, delta.WantsText(ctx)), nil
}
