package main

import (
	"strings"

	gsql "github.com/goccy/go-googlesql"
)

// What BigQuery and onceload's runner provide before any script runs.

// variables reach a script as parameters.
var variables = []string{"onceload_holder", "onceload_file", "onceload_older_than", "onceload_rereads"}

const leaseColumns = "holder STRING, renewed_at TIMESTAMP"

var informationSchemaColumns = map[string]string{
	"TABLES": `table_catalog STRING, table_schema STRING, table_name STRING, table_type STRING, is_insertable_into STRING,
		is_typed STRING, creation_time TIMESTAMP, ddl STRING, default_collation_name STRING`,
	"COLUMNS": `table_catalog STRING, table_schema STRING, table_name STRING, column_name STRING, ordinal_position INT64,
		is_nullable STRING, data_type STRING, is_generated STRING, is_hidden STRING, is_system_defined STRING,
		is_partitioning_column STRING, clustering_ordinal_position INT64, collation_name STRING, column_default STRING,
		rounding_mode STRING`,
	"ROUTINES": `specific_catalog STRING, specific_schema STRING, specific_name STRING, routine_catalog STRING,
		routine_schema STRING, routine_name STRING, routine_type STRING, data_type STRING, routine_body STRING,
		routine_definition STRING, external_language STRING, is_deterministic STRING, security_type STRING,
		created TIMESTAMP, last_altered TIMESTAMP, ddl STRING`,
}

func (c *catalog) addDataset(dataset string) {
	for known := range c.datasets {
		if strings.EqualFold(known, dataset) {
			return
		}
	}
	c.datasets[dataset] = must(gsql.NewSimpleCatalog("INFORMATION_SCHEMA", c.analyzer.types))
	for view, definitions := range informationSchemaColumns {
		t := newTable(name{dataset, "INFORMATION_SCHEMA." + view}, c.analyzer.columns(definitions), true)
		mustDo(c.datasets[dataset].AddTable2(view, t.handle))
	}
	lease := name{dataset, "onceload_lease"}
	c.putTable(lease, newTable(lease, c.analyzer.columns(leaseColumns), false))
}

func (a *analyzer) columns(definitions string) []column {
	var columns []column
	for definition := range strings.SplitSeq(definitions, ",") {
		words := strings.Fields(definition)
		columns = append(columns, column{name: words[0], dataType: must(gsql.AnalyzeType(words[1], a.plain, a.builtins, a.types))})
	}
	return columns
}
