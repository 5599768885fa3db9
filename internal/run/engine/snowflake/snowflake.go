// Package snowflake runs on Snowflake, through the vendor's driver.
package snowflake

import (
	"context"
	"database/sql"
	"errors"
	"regexp"
	"strings"
	"time"

	"github.com/onceload/onceload/internal/plan/layout"
	"github.com/onceload/onceload/internal/run/engine"
)

// DB is a Snowflake database.
type DB struct {
	db         *sql.DB
	statements *layout.Set
	patience   time.Duration
}

// Open reads an address, and connects to nothing yet. A statement will wait for a lock no longer than patience.
func Open(address string, patience time.Duration) (*DB, error) {
	connector, err := newConnector(address)
	if err != nil {
		return nil, err
	}
	d := &DB{db: sql.OpenDB(connector), patience: patience}
	d.db.SetMaxIdleConns(0)
	d.statements, err = layout.Parse(nil, "snowflake/runner/driver.tmpl")
	return d, err
}

// Dialect implements engine.Engine.
func (*DB) Dialect() string { return "snowflake" }

// Quote implements engine.Engine.
func (*DB) Quote(name string) string { return `"` + strings.ToUpper(name) + `"` }

var escaper = strings.NewReplacer(`\`, `\\`, `'`, `''`, `$`, `\x24`, "\n", `\n`, "\r", `\r`)

// Literal implements engine.Engine.
func (*DB) Literal(text string) string { return "'" + escaper.Replace(text) + "'" }

func (d *DB) qualify(schema, name string) string {
	if schema == "" {
		return d.Quote(name)
	}
	return d.Quote(schema) + "." + d.Quote(name)
}

// Close implements engine.Engine.
func (d *DB) Close() error { return d.db.Close() }

// Connect implements engine.Engine.
func (d *DB) Connect(ctx context.Context) (*sql.Conn, error) {
	conn, err := d.db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	text, err := d.statements.Render("start_session", int(d.patience.Seconds()))
	if err == nil {
		_, err = conn.ExecContext(ctx, text)
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

var (
	// The function of earlier releases does not mark the end of its message.
	refusal = regexp.MustCompile(`(?s)(onceload: .*?) (?:\[refused]|in ONCELOAD_FAIL)`)
	// A failed conversion quotes the value, which may be personal.
	shownValue = regexp.MustCompile(`(?s)'.*' (is not recognized|is out of range|is too long)`)
)

// Explain implements engine.Engine.
func (*DB) Explain(err error) engine.Failure {
	if m := refusal.FindStringSubmatch(err.Error()); m != nil {
		return engine.Failure{Message: m[1]}
	}
	return engine.Failure{Message: shownValue.ReplaceAllString(err.Error(), "(not shown) $1")}
}

// Text implements engine.Engine.
func (*DB) Text(ctx context.Context, conn *sql.Conn, statement string, to engine.Result) error {
	return engine.Stream(ctx, conn, statement, &plainResult{Result: to}, kindOf)
}

func kindOf(databaseType string) engine.Kind {
	switch databaseType {
	case "FIXED", "REAL":
		return engine.Number
	case "BOOLEAN":
		return engine.Boolean
	case "VARIANT", "OBJECT", "ARRAY":
		return engine.JSON
	case "DATE":
		return date
	case "TIME":
		return clock
	case "TIMESTAMP_NTZ":
		return timestamp
	case "TIMESTAMP_TZ", "TIMESTAMP_LTZ":
		return zonedTimestamp
	}
	return engine.Text
}

// Kinds that plainResult turns into text. The driver gives them all as instants.
const (
	date engine.Kind = -1 - iota
	clock
	timestamp
	zonedTimestamp
)

var timeLayouts = map[engine.Kind]string{
	date: time.DateOnly, clock: "15:04:05.999999",
	timestamp: "2006-01-02 15:04:05.999999", zonedTimestamp: "2006-01-02 15:04:05.999999-07",
}

// plainResult spells names and values as the other engines do.
type plainResult struct {
	engine.Result
	kinds []engine.Kind
}

func (r *plainResult) Columns(columns []engine.Column) error {
	for i, c := range columns {
		r.kinds = append(r.kinds, c.Kind)
		if c.Name == strings.ToUpper(c.Name) {
			columns[i].Name = strings.ToLower(c.Name)
		}
		if timeLayouts[c.Kind] != "" {
			columns[i].Kind = engine.Text
		}
	}
	return r.Result.Columns(columns)
}

func (r *plainResult) Row(values []sql.NullString) error {
	for i, value := range values {
		switch kind := r.kinds[i]; {
		case !value.Valid:
		case kind == engine.Boolean && value.String == "1":
			values[i].String = "true"
		case kind == engine.Boolean && value.String == "0":
			values[i].String = "false"
		case timeLayouts[kind] != "":
			at, err := time.Parse(time.RFC3339Nano, value.String)
			if err != nil {
				return err
			}
			values[i].String = at.UTC().Format(timeLayouts[kind])
		}
	}
	return r.Result.Row(values)
}
