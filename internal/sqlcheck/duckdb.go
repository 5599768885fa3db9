package sqlcheck

import (
	"errors"

	"github.com/duckdb/duckdb-go/v2/mapping"

	"github.com/onceload/onceload/internal/script"
)

// duckDB uses the C interface, since the driver cannot parse a statement without binding its names.
type duckDB struct {
	db   mapping.Database
	conn mapping.Connection
}

func newDuckDB() (parser, error) {
	p := &duckDB{}
	var config mapping.Config
	mapping.CreateConfig(&config)
	defer mapping.DestroyConfig(&config)
	var message string
	if mapping.OpenExt("", &p.db, config, &message) == mapping.StateError {
		return nil, errors.New(message)
	}
	if mapping.Connect(p.db, &p.conn) == mapping.StateError {
		mapping.Close(&p.db)
		return nil, errors.New("cannot connect to DuckDB's parser")
	}
	return p, nil
}

func (p *duckDB) parse(s script.Statement) error {
	var extracted mapping.ExtractedStatements
	defer mapping.DestroyExtracted(&extracted)
	if mapping.ExtractStatements(p.conn, s.SQL, &extracted) == 0 {
		return errors.New(mapping.ExtractStatementsError(extracted))
	}
	return nil
}

func (p *duckDB) close() {
	mapping.Disconnect(&p.conn)
	mapping.Close(&p.db)
}
