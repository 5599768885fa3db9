package main

import (
	"fmt"
	"slices"

	gsql "github.com/goccy/go-googlesql"
)

func (c *catalog) alterTable(alter *gsql.ResolvedAlterTableStmt) error {
	n := nameOf(must(alter.NamePath()))
	old, err := c.tableToAlter(n, must(alter.IsIfExists()))
	if old == nil {
		return err
	}
	newName, columns := n, slices.Clone(old.columns)
	for _, action := range must(alter.AlterActionList()) {
		if rename, ok := action.(*gsql.ResolvedRenameToAction); ok {
			newName, err = c.renamed(n, must(rename.NewPath()))
		} else {
			columns, err = alterColumns(columns, action)
		}
		if err != nil {
			return err
		}
	}
	c.dropTable(n)
	c.putTable(newName, newTable(newName, columns, false))
	return checkColumnNames(slices.DeleteFunc(slices.Clone(columns), func(kept column) bool { return indexOf(old.columns, kept.name) >= 0 }))
}

// tableToAlter returns neither table nor error when IF EXISTS excuses a missing one.
func (c *catalog) tableToAlter(n name, ifExists bool) (*table, error) {
	t := c.tables[n]
	if t == nil && !ifExists || t != nil && t.isView {
		return nil, fmt.Errorf("%s is not a table", n)
	}
	return t, nil
}

func (c *catalog) renamed(old name, path []string) (name, error) {
	written := nameOf(path)
	n := name{old.dataset, written.object}
	switch {
	case !written.isTemporary():
		return n, fmt.Errorf("RENAME TO takes a name without its dataset, not %s", written)
	case c.tables[n] != nil:
		return n, fmt.Errorf("%s already exists", n)
	}
	return n, checkLetterCase(n, c.tables)
}

// alterColumns does nothing for an absent column: the analyser has refused that already, unless IF EXISTS excuses it.
func alterColumns(columns []column, action gsql.ResolvedAlterActionNode) ([]column, error) {
	switch a := action.(type) {
	case *gsql.ResolvedAddColumnAction:
		return addColumn(columns, must(a.ColumnDefinition()))
	case *gsql.ResolvedDropColumnAction:
		if i := indexOf(columns, must(a.Name())); i >= 0 {
			err := checkNotClustering(columns[i])
			return slices.Delete(columns, i, i+1), err
		}
	case *gsql.ResolvedRenameColumnAction:
		if i := indexOf(columns, must(a.Name())); i >= 0 {
			err := checkNotClustering(columns[i])
			columns[i].name = must(a.NewName())
			return columns, err
		}
	case *gsql.ResolvedAlterColumnSetDataTypeAction:
		if i := indexOf(columns, must(a.Column())); i >= 0 {
			err := checkWidening(columns[i], must(a.UpdatedType()))
			columns[i].dataType = must(a.UpdatedType())
			return columns, err
		}
	case *gsql.ResolvedSetOptionsAction, *gsql.ResolvedAlterColumnOptionsAction, *gsql.ResolvedAlterColumnDropNotNullAction,
		*gsql.ResolvedAlterColumnSetDefaultAction, *gsql.ResolvedAlterColumnDropDefaultAction:
	default:
		return nil, fmt.Errorf("typecheck does not know the effect of %s", must(action.NodeKindString()))
	}
	return columns, nil
}

func addColumn(columns []column, definition *gsql.ResolvedColumnDefinition) ([]column, error) {
	added := column{name: must(definition.Name()), dataType: must(definition.Type())}
	if isRequired(definition) {
		return nil, fmt.Errorf("column %s cannot be added as NOT NULL", added.name)
	}
	if must(definition.DefaultValue()) != nil {
		return nil, fmt.Errorf("column %s cannot be added with a default: set that afterwards", added.name)
	}
	if indexOf(columns, added.name) >= 0 {
		return columns, nil
	}
	return append(columns, added), nil
}
