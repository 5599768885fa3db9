package databricks

import (
	"context"
	"database/sql/driver"
	"time"

	"github.com/onceload/onceload/internal/run/engine"
	"github.com/onceload/onceload/internal/run/engine/delta"
)

// session is the driver's, but for how it prints times.
type session struct{ delta.Client }

func (s session) QueryContext(ctx context.Context, statement string, args []driver.NamedValue) (driver.Rows, error) {
	rows, err := s.Client.QueryContext(ctx, statement, args)
	if err != nil || !delta.WantsText(ctx) {
		return rows, err
	}
	return textRows{rows.(driver.RowsColumnTypeDatabaseTypeName)}, nil
}

type textRows struct {
	driver.RowsColumnTypeDatabaseTypeName
}

func (r textRows) Next(values []driver.Value) error {
	err := r.RowsColumnTypeDatabaseTypeName.Next(values)
	for i, value := range values {
		if at, isTime := value.(time.Time); isTime && r.ColumnTypeDatabaseTypeName(i) == "DATE" {
			values[i] = at.Format(time.DateOnly)
		} else if isTime {
			values[i] = at.UTC().Format(delta.InstantLayout)
		}
	}
	return err
}

func kindOf(databaseType string) engine.Kind {
	switch databaseType {
	case "TINYINT", "SMALLINT", "INT", "BIGINT", "FLOAT", "DOUBLE", "DECIMAL":
		return engine.Number
	case "BOOLEAN":
		return engine.Boolean
	}
	return engine.Text
}
