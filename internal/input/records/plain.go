package records

import (
	"context"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/onceload/onceload/internal/plan/manifest"
)

// This file tells which files are so plain that an engine's own reader gives the same rows as this package.

// ReasonBadText is why such a reader quarantines a row.
const ReasonBadText = "holds a NUL character, or bytes that are not UTF-8 text; remove them at the source"

// PlainParquet is a Parquet file whose columns are all of the usual scalar types.
type PlainParquet struct {
	Summary
	// Schema is the same for files that can be read together.
	Schema  string
	Columns []PlainColumn
	// Sources has the column of each declared field, or -1.
	Sources []int
}

// PlainColumn is one of them. An Instant is a Time in UTC.
type PlainColumn struct {
	Name                            string
	Undeclared, Text, Time, Instant bool
}

// AsPlainParquet reads only the footer. It reports false for any file that Read would refuse there.
func AsPlainParquet(ctx context.Context, src manifest.Source, in Input) (plain PlainParquet, ok bool) {
	out := &output{ctx: ctx, src: src, row: Row{Values: make([][]byte, len(src.Fields))}}
	r := &parquetReader{columns: columns{out: out}, input: watchedInput{Input: in}}
	if r.open() != nil || r.bindSchema() != nil {
		return plain, false
	}
	plain.Summary, plain.Sources = out.summary, r.sources
	plain.Rows, plain.Schema = r.file.NumRows(), r.file.MetaData().Schema.String()
	for i, s := range r.root.children {
		if s.kind != scalarShape {
			return plain, false
		}
		column, ok := plainColumn(s.leaves[0])
		if column.Name = string(r.names[i]); !ok || r.alike[i] || !strings.EqualFold(column.Name, s.leaves[0].column.Name()) {
			return plain, false
		}
		column.Undeclared = slices.Contains(r.kept, i)
		plain.Columns = append(plain.Columns, column)
	}
	return plain, true
}

func plainColumn(l *leaf) (PlainColumn, bool) {
	switch t := l.column.LogicalType().(type) {
	case schema.StringLogicalType:
		return PlainColumn{Text: true}, true
	case schema.TimestampLogicalType:
		return PlainColumn{Time: true, Instant: t.IsAdjustedToUTC()}, t.TimeUnit() != schema.TimeUnitNanos
	case schema.DecimalLogicalType:
		return PlainColumn{}, t.Precision() <= 38
	case schema.DateLogicalType, schema.IntLogicalType:
		return PlainColumn{}, true
	case schema.NoLogicalType:
		isInstant := l.column.PhysicalType() == parquet.Types.Int96
		return PlainColumn{Time: isInstant, Instant: isInstant}, isInstant || l.spelling == asLiteral
	}
	return PlainColumn{}, false
}

// AsPlainLines sums up a file of JSON objects from their top-level keys. It reports false if Read might unwrap or refuse them.
func AsPlainLines(src manifest.Source, keys []string) (summary Summary, ok bool) {
	declared := map[string]bool{}
	for _, field := range src.Fields {
		top, _, _ := strings.Cut(field.Name, ".")
		if declared[top], declared[field.Name] = true, true; slices.Contains(keys, top) || slices.Contains(keys, field.Name) {
			summary.Fields = append(summary.Fields, field.Name)
		}
	}
	_, lacks := firstUnmet(src.Needs, summary.Fields)
	ok = !lacks && len(summary.Fields) > 0 && !src.FailOnNewField && !slices.Contains(keys, "payload")
	for _, key := range slices.Sorted(slices.Values(keys)) {
		if !declared[key] && len(summary.Undeclared) < maxUndeclared {
			summary.Fields, summary.Undeclared = append(summary.Fields, key), append(summary.Undeclared, key)
		}
	}
	return summary, ok
}
