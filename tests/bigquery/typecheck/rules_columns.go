package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	gsql "github.com/goccy/go-googlesql"
)

// BigQuery's rules for columns. The analyser itself refuses those that are unnamed or repeated.

var reservedPrefixes = []string{
	"_TABLE_", "_FILE_", "_PARTITION", "_ROW_TIMESTAMP", "__ROOT__", "_COLIDENTIFIER",
	"_CHANGE_SEQUENCE_NUMBER", "_CHANGE_TYPE", "_CHANGE_TIMESTAMP",
}

func checkColumnNames(columns []column) error {
	for _, c := range columns {
		for _, prefix := range reservedPrefixes {
			if strings.HasPrefix(strings.ToUpper(c.name), prefix) {
				return fmt.Errorf("column %s starts with the reserved prefix %s", c.name, prefix)
			}
		}
	}
	return nil
}

func isRequired(definition *gsql.ResolvedColumnDefinition) bool {
	annotations := must(definition.Annotations())
	return annotations != nil && must(annotations.NotNull())
}

func checkRequiredArrays(definitions []*gsql.ResolvedColumnDefinition) error {
	for _, definition := range definitions {
		if isRequired(definition) && must(must(definition.Type()).IsArray()) {
			return fmt.Errorf("column %s is an array, so it cannot be NOT NULL", must(definition.Name()))
		}
	}
	return nil
}

const maxClusteringColumns = 4

var clusteringTypes = []string{"BIGNUMERIC", "BOOL", "DATE", "DATETIME", "GEOGRAPHY", "INT64", "NUMERIC", "RANGE", "STRING", "TIMESTAMP"}

// markClustering flags the columns of a CLUSTER BY, and refuses those that cannot be in one.
func markClustering(columns []column, clustering []gsql.ResolvedExprNode) error {
	if len(clustering) > maxClusteringColumns {
		return fmt.Errorf("CLUSTER BY takes at most %d columns", maxClusteringColumns)
	}
	for _, expression := range clustering {
		reference, ok := expression.(*gsql.ResolvedColumnRef)
		if !ok {
			return errors.New("CLUSTER BY takes only columns")
		}
		c := &columns[indexOf(columns, must(must(reference.Column()).Name()))]
		if kind, _, _ := strings.Cut(typeName(c.dataType), "<"); !slices.Contains(clusteringTypes, kind) {
			return fmt.Errorf("CLUSTER BY cannot take %s, which is %s", c.name, kind)
		}
		c.isClustering = true
	}
	return nil
}

func checkNotClustering(c column) error {
	if c.isClustering {
		return fmt.Errorf("clustering column %s cannot be dropped or renamed", c.name)
	}
	return nil
}

var widerTypes = map[string][]string{
	"INT64":   {"NUMERIC", "BIGNUMERIC", "FLOAT64"},
	"NUMERIC": {"BIGNUMERIC", "FLOAT64"},
}

func checkWidening(c column, newType gsql.Googlesql_TypeNode) error {
	if from, to := typeName(c.dataType), typeName(newType); from != to && !slices.Contains(widerTypes[from], to) {
		return fmt.Errorf("column %s cannot change from %s to %s", c.name, from, to)
	}
	return nil
}
