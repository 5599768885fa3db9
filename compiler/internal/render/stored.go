package render

import (
	"strings"

	"github.com/onceload/onceload/compiler/internal/table"
)

// piiTag marks personal data in the catalog.
const piiTag = "[pii]"

// StoredTable is a physical table.
type StoredTable struct {
	Role table.Role
	// Name is quoted and qualified; Schema and Bare are its parts, unquoted.
	Name, Schema, Bare string
	Comment            string
	Columns            StoredColumns
	Indexes            []Index
}

// StoredColumn is a physical column.
type StoredColumn struct {
	Spec              table.StoredColumn
	Table, Name, Type string
	NotNull           bool
	Comment           string
}

// State is the column as a table has it, of whatever type.
func (c StoredColumn) State() ColumnState { return ColumnState{Table: c.Table, Bare: c.Spec.Name} }

// Copy is the column that holds the values while this one changes its type.
func (c StoredColumn) Copy() StoredColumn {
	c.Name, c.Spec.Name = table.OwnPrefix+"copy", table.OwnPrefix+"copy"
	return c
}

// StoredColumns is a list of physical columns.
type StoredColumns []StoredColumn

// Names lists the quoted names.
func (columns StoredColumns) Names() []string {
	return mapped(columns, func(c StoredColumn) string { return c.Name })
}

func (columns StoredColumns) find(id string) (StoredColumn, bool) {
	for _, c := range columns {
		if c.Spec.ID == id {
			return c, true
		}
	}
	return StoredColumn{}, false
}

// Index is an index or a clustering key.
type Index struct {
	Table, Name, Qualified             string
	Columns                            StoredColumns
	Unique, Primary, Cluster, NullSafe bool
	suffix                             string
}

// definition is the same for two indexes that differ in names alone.
func (i Index) definition() string {
	parts := []string{i.suffix}
	for _, c := range i.Columns {
		parts = append(parts, c.Spec.ID)
		if i.NullSafe && !c.NotNull {
			parts = append(parts, "null")
		}
	}
	return strings.Join(parts, "\x00")
}

// stored lists the table's physical tables, the target first.
func (m *model) stored() []StoredTable {
	var tables []StoredTable
	for _, s := range m.Stored() {
		tables = append(tables, m.r.storedTable(m.Table, s))
	}
	return tables
}

func (r *Renderer) storedTable(spec *table.Table, s table.Stored) StoredTable {
	out := StoredTable{
		Role: s.Role, Name: r.nameOf(spec, s.Role), Schema: r.schemaOf(spec, s.Role), Bare: spec.NameOf(s.Role),
		Comment: s.Comment,
	}
	out.Columns = r.storedColumns(out.Name, s.Columns)
	for _, index := range s.Indexes {
		if r.dialect.ClusterKeys != nil {
			index.Columns = r.dialect.ClusterKeys(s.Columns, index.Columns)
		}
		clusters := index.Kind == table.Cluster || r.dialect.ClustersRaw && s.Role == table.Raw
		if r.dialect.Indexes || r.dialect.Clusters && clusters && len(index.Columns) > 0 {
			out.Indexes = append(out.Indexes, r.index(spec, out, index))
		}
	}
	return out
}

func (r *Renderer) storedColumns(tableName string, columns []table.StoredColumn) StoredColumns {
	out := make(StoredColumns, len(columns))
	for i, c := range columns {
		out[i] = StoredColumn{
			Spec: c, Table: tableName, Name: r.dialect.Quote(c.Name), Type: r.dialect.Type(c.Type), Comment: c.Comment,
			NotNull: c.NotNull && !r.dialect.FixedNulls,
		}
		if c.Bytewise {
			out[i].Type += r.dialect.Bytewise
		}
		if c.PII {
			out[i].Comment = strings.TrimSpace(piiTag + " " + c.Comment)
		}
	}
	return out
}

func (r *Renderer) index(spec *table.Table, on StoredTable, index table.Index) Index {
	name := spec.Name + index.Suffix
	if on.Role.IsChild() {
		name = on.Bare + index.Suffix
	}
	out := Index{
		Table: on.Name, Name: r.dialect.Quote(name), Qualified: r.dialect.Qualify(on.Schema, name), suffix: index.Suffix,
		Columns: r.storedColumns(on.Name, index.Columns), NullSafe: index.NullSafe,
		Unique: index.Kind == table.UniqueKey, Cluster: index.Kind == table.Cluster,
	}
	out.Primary = out.Unique
	for _, c := range index.Columns {
		out.Primary = out.Primary && c.NotNull
	}
	return out
}
