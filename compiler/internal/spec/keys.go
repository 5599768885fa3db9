package spec

import (
	"slices"

	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan/manifest"
)

// words is a list of text, each item with its place.
type words = opt[[]opt[string]]

var (
	specShape     = block("a spec", (*specKeys).keys)
	sourceShape   = block("source", (*sourceKeys).keys).merging()
	lineageShape  = block("lineage", (*lineageKeys).keys).merging()
	deleteShape   = block("delete_when", (*conditionKeys).keys)
	skipShape     = block("skip_when", (*conditionKeys).keys)
	truncateShape = block("truncate_when", (*conditionKeys).keys)
	testsShape    = listOf(block("a test", (*testKeys).keys)).orBlank()
	columnsShape  = columnList(block("a column", (*columnKeys).keys))
	childrenShape = childList(1)
	columnNames   = listOf(reference)
	someColumns   = someOf(reference)
	formerNames   = listOf(formerName)
	fields        = someOf(fieldName).seeingNull()
	literals      = someOf(literal)
	nullSpellings = listOf(nullSpelling)
	valueFormats  = someOf(valueFormat)
	cleanSteps    = listOf(cleanStep)
	silenceShape  = listOf(warningCode)

	writeShape = oneOf([]table.Write{table.Upsert, table.Append, table.Overwrite}, map[string]table.Write{
		"merge": table.Upsert, "incremental": table.Upsert, "update": table.Upsert, "insert": table.Append,
		"replace": table.Overwrite, "truncate": table.Overwrite, "full": table.Overwrite, "fullrefresh": table.Overwrite,
		"snapshot": table.Overwrite,
	})
	formatShape = oneOf(manifest.Formats, formatHints)
	packing     = oneOf([]manifest.Compression{manifest.Gzip, manifest.Zstd, manifest.Bzip2, manifest.XZ, manifest.Zip, manifest.Unpacked}, manifest.CompressionsByExtension)
	shortRows   = oneOf([]string{"quarantine", "pad"}, map[string]string{"fill": "pad", "reject": "quarantine"})
	onInvalid   = oneOf([]string{"quarantine", "blank"}, map[string]string{"nullify": "blank", "ignore": "blank", "coerce": "blank", "reject": "quarantine"})
	updatesMode = oneOf([]table.Updates{fullUpdates, table.Partial, table.IgnoreNulls}, map[string]table.Updates{"patch": table.Partial, "coalesce": table.IgnoreNulls})
	deletesMode = oneOf([]string{"hard", "soft"}, nil)
	snapshotOf  = oneOf([]string{"file", "folder"}, map[string]string{"directory": "folder", "dir": "folder"})
	driftAction = oneOf([]string{"warn", "fail"}, map[string]string{"error": "fail", "ignore": "warn", "warning": "warn"})
)

// specKeys is a spec as written, on top of the defaults.
type specKeys struct {
	derivedKeys
	name, description, schema, surrogateKey      opt[string]
	source                                       opt[sourceKeys]
	sources                                      opt[[]opt[*node]]
	columns                                      opt[[]opt[columnKeys]]
	children                                     opt[[]opt[childKeys]]
	write                                        opt[table.Write]
	key, orderBy, checksum                       words
	partitionBy, clusterBy, renamedFrom          words
	lineage                                      opt[lineageKeys]
	deleteWhen, skipWhen, truncateWhen           opt[conditionKeys]
	updates                                      opt[table.Updates]
	deletes, snapshot, snapshotAt, onNew, onGap  opt[string]
	history, allowEmpty, adopt, changes, keepRaw opt[bool]
	maxShrink, maxRejects                        opt[float64]
	staleAfter, retention                        opt[*int64]
	silence                                      opt[[]opt[code]]
	tests                                        opt[[]opt[testKeys]]
}

func (s *specKeys) keys() []key {
	return slices.Concat([]key{
		define("table", &s.name, &tableName, "The table's name.").required("orders").alias("name table_name target model"),
		define("description", &s.description, &prose, "What one row is. Stored as the table's comment.").alias("comment desc doc"),
		define("columns", &s.columns, &columnsShape, "The table's columns, in order.").required("[{name: id, type: integer}]").alias("fields cols"),
		define("sources", &s.sources, &sourcesShape, "In place of `source`: several, each with its own files and its own way of reading them.").alias("inputs"),
		define("children", &s.children, &childrenShape, "Tables of the elements of the record's arrays.").alias("child_tables nested"),
		define("surrogate_key", &s.surrogateKey, &columnName, "Adds a string column of this name, with the MD5 of the key.").alias("hash_key"),
		define("renamed_from", &s.renamedFrom, &formerNames, "The table's former name, or a list of them, oldest first.").alias("old_name previous_name"),
		define("tests", &s.tests, &testsShape, "Examples that `onceload test` runs.").alias("examples"),
	}, s.derivedKeys.keys(), s.inheritable())
}

func (s *specKeys) inheritable() []key {
	return []key{
		define("schema", &s.schema, &schemaName, "The schema of the table. Default: `schema` in the settings.").alias("dataset target_schema"),
		define("source", &s.source, &sourceShape, "Where the files are and how they are read.").alias("input files"),
		define("write", &s.write, &writeShape, "`upsert` (default) keeps one row a key, `append` every row, and `overwrite` the last snapshot.").
			alias("mode strategy write_mode write_disposition materialized incremental_strategy pattern"),
		define("business_key", &s.key, &columnNames, "The columns that identify a row.").
			alias("primary_key primary_keys unique_key key keys pk merge_key natural_key"),
		define("order_by", &s.orderBy, &columnNames, "The columns that order a key's versions; the greatest wins. `_load_id` stands for arrival.").
			alias("sort_by order sequence_by cursor cursor_field update_key version_column watermark"),
		define("checksum_columns", &s.checksum, &someColumns, "The columns whose change updates a row. Default: all outside the key.").
			alias("checksum hash_columns check_cols compare_columns"),
		define("lineage", &s.lineage, &lineageShape, "Other names for the lineage fields.").alias("metadata"),
		define("delete_when", &s.deleteWhen, &deleteShape, "Marks a row as a delete of its key.").alias("delete_if deleted_when"),
		define("truncate_when", &s.truncateWhen, &truncateShape, "For `upsert`: marks a row as a delete of every key, at its place in the order.").alias("truncate_if"),
		define("skip_when", &s.skipWhen, &skipShape, "Marks a row to pass over, as if it had not been delivered.").alias("skip_if ignore_when filter"),
		define("updates", &s.updates, &updatesMode, "For `upsert`: `full` (default) versions state every column, `partial` ones only those that they have, and `ignore_nulls` ones only those that are not NULL.").
			alias("partial_updates update_mode"),
		define("deletes", &s.deletes, &deletesMode, "`hard` (default) removes a deleted row; `soft` keeps it and sets `_deleted`.").
			alias("soft_delete soft_deletes delete_mode"),
		define("history", &s.history, &boolean, "`true` also keeps each version of a row in `<table>_history`.").alias("scd2 scd keep_history"),
		define("changes", &s.changes, &boolean, "`true` also logs each row that is written or removed in `<table>_changes`.").alias("change_log changelog"),
		define("snapshot", &s.snapshot, &snapshotOf, "For `overwrite`: a snapshot is one `file` (default) or a `folder` of parts."),
		define("snapshot_at", &s.snapshotAt, &reference, "For `overwrite`: the `from_path` column that orders snapshots and dates the history."),
		define("partition_by", &s.partitionBy, &columnNames, "For `overwrite`: replace only the partitions that a snapshot holds.").
			alias("partition partitions partitioned_by"),
		define("allow_empty", &s.allowEmpty, &boolean, "For `overwrite`: `true` accepts a snapshot with no valid row."),
		define("max_shrink", &s.maxShrink, &percentage, "For `overwrite`: how much a snapshot may shrink a table of 1,000 rows or more. Default `50%`."),
		define("max_rejects", &s.maxRejects, &percentage, "The share of a file's rows that may be quarantined. Default `50%`; for `overwrite`, `0%`.").
			alias("max_errors max_bad_records"),
		define("on_new_field", &s.onNew, &driftAction, "`warn` (default) or `fail` when a file has an undeclared field.").
			alias("on_new_column on_schema_change"),
		define("on_missing_field", &s.onGap, &driftAction, "`warn` or `fail` when a file lacks a field that an earlier one had. Default `fail`; for JSON, `warn`.").
			alias("on_missing_column"),
		define("stale_after", &s.staleAfter, &duration, "`status` exits 1 when nothing has merged for this long, as `36h`.").alias("freshness"),
		define("retention", &s.retention, &duration, "How long `purge` keeps raw and quarantined rows and the change log, as `60d`. Default: for ever.").alias("ttl"),
		define("keep_raw", &s.keepRaw, &boolean, "`false` [removes raw rows](runbook.md#keeping-no-raw-rows) as soon as they are merged. Default `true`."),
		define("cluster_by", &s.clusterBy, &columnNames, "The columns to index or cluster the table by.").alias("index indexes sort_key clustering"),
		define("adopt", &s.adopt, &boolean, "`true` lets the first migration take over a table that already exists."),
		define("silence", &s.silence, &silenceShape, "Codes of warnings to switch off.").alias("ignore suppress nowarn"),
	}
}

type sourceKeys struct {
	path, markers, readyFile, records, encoding opt[string]
	delimiter, quote, decimal, thousands        opt[string]
	timezone, sheet, escape, comment            opt[string]
	footerStarts, shortRows                     opt[string]
	compression                                 opt[manifest.Compression]
	format                                      opt[manifest.Format]
	header, quotedNumbers, trailingDelimiter    opt[bool]
	skipRows, skipFooter                        opt[int]
	nullIf, unchangedIf                         words
}

func (s *sourceKeys) keys() []key {
	return []key{
		define("path", &s.path, &glob, "A glob under the landing folder. `**` matches any folders or none; `{name}` matches like `*`, for `from_path`.").
			alias("glob pattern file files location url"),
		define("format", &s.format, &formatShape, "`csv`, `json`, `parquet`, `xlsx`, `avro` or `fixed`. Default: by the path's extension.").alias("type file_format file_type"),
		define("compression", &s.compression, &packing, "`gzip`, `zstd`, `bzip2`, `xz` or `zip`, for names that do not show it; or `none`.").alias("codec"),
		define("sheet", &s.sheet, &someText, "For Excel: the sheet's name. Default: the only one that has data.").alias("sheet_name worksheet tab"),
		define("delimiter", &s.delimiter, &delimiter, "For CSV: one or more characters, or `tab`. Default: comma, semicolon, tab or bar, whichever fits the header.").
			alias("sep separator delim field_delimiter"),
		define("quote", &s.quote, &quote, "For CSV: one character, or `none`. Default: the double quote.").alias("quotechar"),
		define("escape", &s.escape, &escape, "For CSV: the character that makes the next one text, as `'\\'`. Default: none.").alias("escapechar escape_char"),
		define("trailing_delimiter", &s.trailingDelimiter, &boolean, "For CSV: `true` if each row ends with a delimiter that starts no field."),
		define("short_rows", &s.shortRows, &shortRows, "For CSV: `quarantine` (default) a row that lacks its last fields, or `pad` it with NULL.").
			alias("null_padding allow_jagged_rows"),
		define("header", &s.header, &boolean, "For CSV and Excel: `false` if there is no header, so that fields come in the order of the columns.").alias("has_header"),
		define("skip_rows", &s.skipRows, &count, "For CSV, Excel and fixed width: the number of lines before the header, or else the rows. Default: search the first 20 for the header.").
			alias("skip skip_lines skip_header skip_leading_rows"),
		define("comment", &s.comment, &someText, "For CSV, Excel and fixed width: lines that start with this text are skipped.").alias("comment_char comment_prefix"),
		define("skip_footer", &s.skipFooter, &count, "For CSV, Excel and fixed width: the number of non-empty lines at the end that are not rows.").
			alias("footer footer_rows skip_trailing_rows"),
		define("footer_starts", &s.footerStarts, &someText, "What the footer's first line starts with. A file that lacks it fails."),
		define("encoding", &s.encoding, &encoding, "For CSV, JSON and fixed width: as `windows-1252` or `utf-16`. Default UTF-8.").alias("charset"),
		define("null_if", &s.nullIf, &nullSpellings, "Spellings of NULL. Default `[\"\"]`; for JSON, Parquet and Avro, none.").
			alias("null nulls null_values na_values nullstr"),
		define("unchanged_if", &s.unchangedIf, &literals, "With `updates`: spellings of a value that has not changed. Default: Debezium's placeholder.").alias("unavailable_value"),
		define("decimal", &s.decimal, &decimalMark, "The decimal mark: `\".\"` (default) or `\",\"`.").alias("decimal_separator decimal_mark"),
		define("thousands", &s.thousands, &thousandsMark, "The mark between groups of three digits. Default: none.").alias("thousands_separator"),
		define("timezone", &s.timezone, &timezone, "The zone of `timestamptz` values without an offset, as `Europe/Berlin`. Default `UTC`.").alias("tz zone"),
		define("records", &s.records, &fieldName, "For JSON: the dotted path to the array of records in a document.").alias("record_path root json_path data_path"),
		define("quoted_numbers", &s.quotedNumbers, &boolean, "For JSON, Parquet and Avro: `true` if a change event's quoted digits are a number and not base64."),
		define("markers", &s.markers, &glob, "A glob of marker files, which list the data files that count.").alias("manifest"),
		define("ready_file", &s.readyFile, &fileName, "A folder's files wait until this file is in it, as `_SUCCESS`.").alias("success_file done_file"),
	}
}

type columnKeys struct {
	name, description, fromPath, value, min, max opt[string]
	typ                                          opt[table.Type]
	from, formats, accepted, renamedFrom         words
	concat, nullIf                               words
	fallback, onInvalid, identifies, expr        opt[string]
	clean                                        opt[[]opt[table.CleanStep]]
	firstYear                                    opt[int]
	required, round, pii                         opt[bool]
}

func (c *columnKeys) keys() []key {
	return []key{
		define("name", &c.name, &columnName, "The column's name.").required("order_id").alias("column column_name field"),
		define("type", &c.typ, &columnType, "The column's type.").required("string").alias("data_type dtype"),
		define("description", &c.description, &prose, "Stored as the column's comment.").alias("comment desc doc"),
		define("from", &c.from, &fields, "The source field, or a list in which the first that is not NULL counts. Default: the name, then former names. For fixed width: characters, as `11-18`.").
			alias("source source_field source_column source_name path json_path"),
		define("concat", &c.concat, &fields, "Source fields joined by one space, as a date and a time. NULL if any is.").alias("join combine"),
		define("from_path", &c.fromPath, &pathPart, "Reads `name=value` in the file's path, or what `{name}` matched in `source.path`."),
		define("value", &c.value, &literal, "A constant.").alias("constant const literal"),
		define("expr", &c.expr, &someText, "An [expression](derived.md#expressions) over the columns before this one or, in a derived table, over those that it reads.").
			alias("expression sql formula computed"),
		define("required", &c.required, &boolean, "`true` quarantines a row where this is NULL. Default `true` for key columns, where `false` makes NULL match NULL.").
			alias("not_null mandatory"),
		define("format", &c.formats, &valueFormats, "For dates and times: a pattern such as `\"%d/%m/%Y\"`, an epoch unit, `excel_days`, or a list of them. For binary: `base64`. For decimals: `unscaled_base64`.").
			alias("date_format timestamp_format pattern"),
		define("first_year", &c.firstYear, &firstYear, "The first of the hundred years that `%y` reads. Default 1969.").alias("pivot_year century"),
		define("clean", &c.clean, &cleanSteps, "Steps applied in order to the text: `trim`, `lower`, `upper`, `accounting`, `{strip: \"$\"}` and `{map: {M: male}}`.").
			alias("transform transforms trim"),
		define("null_if", &c.nullIf, &nullSpellings, "Spellings of NULL, in place of the source's. They are compared after `clean`.").alias("null_values na_values"),
		define("default", &c.fallback, &literal, "The value that takes the place of NULL.").alias("default_value fill coalesce if_null"),
		define("on_invalid", &c.onInvalid, &onInvalid, "`quarantine` (default) a row with a bad value here, or `blank` the value and load the row.").alias("on_error errors"),
		define("round", &c.round, &boolean, "For decimals: `true` rounds to the scale, half away from zero."),
		define("accepted", &c.accepted, &literals, "The only values allowed, besides NULL.").alias("accepted_values enum values allowed in"),
		define("min", &c.min, &literal, "For numbers and times: the least value allowed.").alias("minimum min_value"),
		define("max", &c.max, &literal, "For numbers and times: the greatest value allowed.").alias("maximum max_value"),
		define("pii", &c.pii, &boolean, "`true` keeps the values out of messages, and masks them in `<table>_masked`.").alias("sensitive mask"),
		define("identifies", &c.identifies, &plainName, "The kind of subject whose id this is, as `customer`, for `onceload erase`.").alias("subject data_subject"),
		define("renamed_from", &c.renamedFrom, &formerNames, "The column's former name, or a list of them, oldest first.").alias("old_name previous_name"),
	}
}

type lineageKeys struct{ file, row, loadID, loadedAt, checksum opt[string] }

func (l *lineageKeys) keys() []key {
	return []key{
		define("file", &l.file, &plainName, "Renames `_file`, the path under the landing folder.").alias("filename path"),
		define("row", &l.row, &plainName, "Renames `_row`, the data row's number from 1.").alias("row_number line"),
		define("load_id", &l.loadID, &plainName, "Renames `_load_id`.").alias("batch_id"),
		define("loaded_at", &l.loadedAt, &plainName, "Renames `_loaded_at`.").alias("load_ts load_time"),
		define("checksum", &l.checksum, &plainName, "Renames `_checksum`.").alias("hash row_hash"),
	}
}

type conditionKeys struct {
	field, in words
	present   opt[bool]
}

func (d *conditionKeys) keys() []key {
	return []key{
		define("field", &d.field, &fields, "A source field, declared or not, or a list in which the first that is not NULL counts.").
			required("op").alias("column from name"),
		define("in", &d.in, &literals, "The values that mark a row, compared as text in any letter case.").alias("equals is value values"),
		define("present", &d.present, &boolean, "In place of `in`: `true` if any value marks a row, `false` if NULL or an absent field does.").alias("not_null exists"),
	}
}

type testKeys struct {
	name, expect opt[string]
	given        opt[[]opt[manifest.TestFile]]
	children     opt[[]opt[manifest.TestFile]]
	rejects      opt[int]
}

func (t *testKeys) keys() []key {
	return []key{
		define("name", &t.name, &prose, "What the example shows.").required("a late row loses").alias("description"),
		define("given", &t.given, &givenFiles, "The content of each delivered file, by its path under the landing folder.").
			required(`{a.csv: "id\n1\n"}`).alias("files input"),
		define("expect", &t.expect, &prose, "The table's rows in any order, as CSV whose header names the columns to compare. A bare empty field is NULL.").
			required(`"id\n1\n"`).alias("expected want output rows"),
		define("children", &t.children, &childRows, "The rows of child tables, each as CSV after the child's name.").alias("expect_children"),
		define("rejects", &t.rejects, &count, "The number of quarantined rows. Default 0.").alias("rejected"),
	}
}
