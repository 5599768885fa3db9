package sqlcheck

import (
	"errors"
	"strings"

	"github.com/duckdb/duckdb-go/v2/mapping"

	"github.com/onceload/onceload/internal/plan/script"
)

// duckDB uses the C interface, since the driver cannot parse a statement without binding its names.
type duckDB struct {
	db   mapping.Database
	conn mapping.Connection
	// The parser is slow, and most statements differ from another table's only in their names.
	keywords, passedShapes map[string]bool
	// passedLines is nil unless it skims.
	passedLines linePairs
}

func newDuckDB(skims bool) (parser, error) {
	p := &duckDB{keywords: map[string]bool{}, passedShapes: map[string]bool{}}
	if skims {
		p.passedLines = linePairs{}
	}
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
	if err := p.readKeywords(); err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func (p *duckDB) readKeywords() error {
	var result mapping.Result
	defer mapping.DestroyResult(&result)
	if mapping.Query(p.conn, "SELECT string_agg(keyword_name, ' ') FROM duckdb_keywords()", &result) == mapping.StateError {
		return errors.New(mapping.ResultError(&result))
	}
	chunk := mapping.ResultGetChunk(result, 0)
	defer mapping.DestroyDataChunk(&chunk)
	for keyword := range strings.FieldsSeq(mapping.StringTData((*mapping.StringT)(mapping.VectorGetData(mapping.DataChunkGetVector(chunk, 0))))) {
		p.keywords[keyword] = true
	}
	return nil
}

func (p *duckDB) parse(s script.Statement) error {
	shape := shapeOf(s.SQL, p.keywords)
	if p.passedShapes[shape] {
		return nil
	}
	if p.passedLines != nil && p.passedLines.cover(shape) {
		return errSkimmed
	}
	var extracted mapping.ExtractedStatements
	defer mapping.DestroyExtracted(&extracted)
	if mapping.ExtractStatements(p.conn, s.SQL, &extracted) == 0 {
		return errors.New(mapping.ExtractStatementsError(extracted))
	}
	if p.passedShapes[shape] = true; p.passedLines != nil {
		p.passedLines.add(shape)
	}
	return nil
}

func (p *duckDB) close() {
	mapping.Disconnect(&p.conn)
	mapping.Close(&p.db)
}
