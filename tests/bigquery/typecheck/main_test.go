package main

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const project = "testdata/shop"

func TestAcceptsAValidProject(t *testing.T) {
	var out strings.Builder
	if !run([]string{project, project}, &out) {
		t.Error(out.String())
	}
}

func TestRefusesAFolderWithoutStatements(t *testing.T) {
	var out strings.Builder
	if run([]string{project, t.TempDir()}, &out) || !strings.Contains(out.String(), "no statements") {
		t.Error(out.String())
	}
}

var broken = []struct{ sql, want string }{
	{"SELECT FROM shop.sales", "Syntax error"},
	{"SELECT 1 AS qualify", "Syntax error"},
	{"SELECT old FROM shop.sales", "Unrecognized name: old"},
	{"SELECT note FROM shop.sales", "Unrecognized name: note"},
	{"SELECT other FROM shop.sales", "Unrecognized name: other"},
	{"SELECT 1 FROM work.draft", "Table not found"},
	{"SELECT 1 FROM Shop.Sales", "letter case"},
	{"SELECT id + 1 FROM shop.sales", "No matching signature"},
	{"SELECT CAST(1 AS INT32)", "Type not found"},
	{"SELECT CAST(1 AS DOUBLE)", "DOUBLE"},
	{"SELECT SAFE_CAST('1' AS NUMERIC(9, 2))", "parameterised"},
	{"SELECT [1] = [1]", "Equality is not defined"},
	{"SELECT DISTINCT doc FROM work.sales_raw", "JSON"},
	{"SELECT IFERROR(1, 2)", "not in BigQuery's reference"},
	{"SELECT work.to_amount(1, 2)", "No matching signature"},
	{"SELECT SAFE.work.to_amount('1', 2)", "SAFE"},
	{"SELECT @p1", "parameter"},
	{"UPDATE shop.sales SET units = 1", "WHERE"},
	{"DELETE FROM shop.sales", "WHERE"},
	{"DELETE FROM work.sales_typed WHERE TRUE", "is a view"},
	{"INSERT INTO shop.sales (id, units) VALUES (1, 1)", "cannot be inserted"},
	{"MERGE shop.sales t USING staged ON FALSE WHEN MATCHED AND EXISTS (SELECT 1 FROM batch b WHERE b.id = t.id) THEN DELETE", "correlated"},
	{"TRUNCATE TABLE shop.absent", "Table not found"},
	{"CREATE TABLE shop.sales (a INT64)", "already exists"},
	{"CREATE TABLE shop.Sales (a INT64)", "letter case"},
	{"CREATE FUNCTION work.To_amount() AS (1)", "letter case"},
	{"CREATE TABLE shop.t (a ARRAY<INT64> NOT NULL)", "NOT NULL"},
	{"CREATE TABLE a (a INT64)", "needs a dataset"},
	{"CREATE TABLE shpo.a (a INT64)", "dataset shpo"},
	{"CREATE TABLE shop.a (_file_id INT64)", "reserved prefix"},
	{"CREATE TABLE shop.b (a NUMERIC(38, 0))", "NUMERIC"},
	{"CREATE TABLE shop.c (a FLOAT64) CLUSTER BY a", "CLUSTER BY"},
	{"CREATE TABLE shop.d (a INT64 DEFAULT 'x')", "default"},
	{"CREATE TEMP TABLE e AS SELECT 1 AS _Partition_day", "reserved prefix"},
	{"CREATE TEMP TABLE f AS SELECT 1", "no name"},
	{"CREATE TEMP TABLE g AS SELECT 1 AS a, 2 AS A", "duplicate name"},
	{"CREATE VIEW shop.h AS SELECT 1", "no name"},
	{"CREATE VIEW shop.i AS SELECT 1 AS a, 2 AS A", "duplicate name"},
	{"CREATE VIEW shop.j AS SELECT 1 AS _table_x", "reserved prefix"},
	{"CREATE VIEW shop.k AS SELECT id FROM sales", "Table not found"},
	{"CREATE VIEW shop.l AS SELECT path FROM staged", "no dataset"},
	{"CREATE VIEW shop.m AS SELECT @onceload_holder AS a", "parameter"},
	{"SELECT id FROM shop.sales AS id", "whole row"},
	{"CREATE VIEW shop.n AS SELECT to_amount('1', 2) AS a", "Function not found"},
	{"CREATE TEMP FUNCTION one() AS (1); CREATE FUNCTION shop.o() AS (one())", "no dataset"},
	{"CREATE FUNCTION shop.p(a STRING) RETURNS INT64 AS (a)", "incompatible type"},
	{"CREATE FUNCTION shop.q() AS ((WITH RECURSIVE n AS (SELECT 1 AS i) SELECT i FROM n))", "WITH RECURSIVE"},
	{"SELECT * FROM (WITH RECURSIVE n AS (SELECT 1) SELECT * FROM n)", "WITH RECURSIVE"},
	{"WITH RECURSIVE n AS (WITH m AS (SELECT 1) SELECT * FROM m) SELECT * FROM n", "another WITH"},
	{"WITH RECURSIVE n AS (SELECT 1 AS i UNION DISTINCT SELECT i FROM n) SELECT i FROM n", "UNION DISTINCT"},
	{"ALTER TABLE shop.sales ADD COLUMN _change_type STRING", "reserved prefix"},
	{"ALTER TABLE shop.sales ADD COLUMN a STRING NOT NULL", "NOT NULL"},
	{"ALTER TABLE shop.sales ADD COLUMN a STRING DEFAULT 'x'", "default"},
	{"ALTER TABLE shop.sales DROP COLUMN absent", "absent"},
	{"ALTER TABLE shop.sales RENAME COLUMN absent TO a", "absent"},
	{"ALTER TABLE shop.sales RENAME COLUMN id TO a", "clustering"},
	{"ALTER TABLE shop.sales ALTER COLUMN amount SET DATA TYPE NUMERIC", "BIGNUMERIC"},
	{"ALTER TABLE shop.sales RENAME TO shop.r", "without its dataset"},
	{"ALTER TABLE shop.absent SET OPTIONS (description = '')", "absent"},
	{"DROP TABLE work.sales_typed", "not a table"},
	{"DROP TABLE shop.absent", "does not exist"},
	{"IF (SELECT absent FROM staged) THEN SELECT 1; END IF", "Unrecognized name: absent"},
	{"IF 1 THEN SELECT 1; END IF", "BOOL"},
	{"BEGIN SELECT absent; END", "Unrecognized name: absent"},
}

// One script holds them all, a line each, which also shows that a failure hides none after it.
func TestRefusesBrokenStatements(t *testing.T) {
	var script strings.Builder
	for _, statement := range broken {
		script.WriteString(statement.sql + ";\n")
	}
	failures := failuresOf(t, script.String())
	for i, statement := range broken {
		if got := failures[i+1]; !strings.Contains(got, statement.want) {
			t.Errorf("%s\ngot %q, want %q", statement.sql, got, statement.want)
		}
	}
}

func TestNamesTheLineOfTheFault(t *testing.T) {
	failures := failuresOf(t, "BEGIN\n  SELECT 1,\n    (2;\n  SELECT 1,\n    absent;\nEND;\n")
	if lines := slices.Sorted(maps.Keys(failures)); !slices.Equal(lines, []int{3, 5}) {
		t.Errorf("got %v, want lines 3 and 5", failures)
	}
}

// failuresOf adds a script to the valid project, and returns what is reported for each of its lines.
func failuresOf(t *testing.T, script string) map[int]string {
	t.Helper()
	folder := t.TempDir()
	file := filepath.Join(folder, "sales", "unload.sql")
	mustDo(os.CopyFS(folder, os.DirFS(project)))
	mustDo(os.WriteFile(file, []byte(script), 0o600))
	var out strings.Builder
	if run([]string{folder}, &out) {
		t.Error("the run passed")
	}
	failures := map[int]string{}
	for failure := range strings.Lines(out.String()) {
		if rest, ok := strings.CutPrefix(failure, file+":"); ok {
			line, message, _ := strings.Cut(rest, ": ")
			failures[must(strconv.Atoi(line))] += message
		}
	}
	return failures
}
