// Package delta is what Spark and Databricks share: their SQL's spelling, their way with parameters and lost races, and how rows get there.
package delta

import (
	"context"
	"database/sql"
	"regexp"
	"strings"

	"github.com/onceload/onceload/internal/plan/layout"
	"github.com/onceload/onceload/internal/run/engine"
)

// Server is one way of reaching Delta Lake.
type Server interface {
	// Dial starts a session, with the settings that the generated SQL counts on.
	Dial(ctx context.Context) (Client, error)
	// LostRace reports whether a statement failed because another committed first.
	LostRace(err error) bool
	Explain(err error) engine.Failure
}

// DB is the part of an engine.Engine that is the same for both.
type DB struct {
	server Server
	// namespace is the schema, perhaps after its catalog.
	namespace []string
	work      WorkPlace
	// landing is the server's name for the landing place, if it is to read from there.
	landing    string
	db         *sql.DB
	statements *layout.Set
}

// Open connects to nothing yet.
func Open(server Server, namespace []string, work WorkPlace, landing string) (d *DB, err error) {
	d = &DB{server: server, namespace: namespace, work: work, landing: strings.TrimSuffix(landing, "/")}
	d.statements, err = layout.Parse(nil, "spark/runner/driver.tmpl")
	d.db = sql.OpenDB(connector{d})
	d.db.SetMaxIdleConns(0)
	return d, err
}

// Quote implements engine.Engine.
func (*DB) Quote(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// Literal implements engine.Engine. Templates take some control characters for their own, and a server may take ${...} for a variable.
func (*DB) Literal(text string) string {
	const hex = "0123456789abcdef"
	out := append(make([]byte, 0, len(text)+2), '\'')
	for _, c := range []byte(strings.ToValidUTF8(text, "\uFFFD")) {
		switch {
		case c == '\\' || c == '\'':
			out = append(out, '\\', c)
		case c < ' ' || c == '$':
			out = append(out, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		default:
			out = append(out, c)
		}
	}
	return string(append(out, '\''))
}

// Qualify quotes and joins the names that are not empty.
func (d *DB) Qualify(names ...string) string {
	var quoted []string
	for _, name := range names {
		if name != "" {
			quoted = append(quoted, d.Quote(name))
		}
	}
	return strings.Join(quoted, ".")
}

// Close implements engine.Engine.
func (d *DB) Close() error { return d.db.Close() }

// Connect implements engine.Engine.
func (d *DB) Connect(ctx context.Context) (*sql.Conn, error) { return d.db.Conn(ctx) }

// Exec runs one of the driver's own statements.
func (d *DB) Exec(ctx context.Context, conn *sql.Conn, template string, view any) error {
	text, err := d.statements.Render(template, view)
	if err == nil {
		_, err = conn.ExecContext(ctx, text)
	}
	return err
}

type asText struct{}

// WantsText reports whether a query is to give times as the other engines print them.
func WantsText(ctx context.Context) bool { return ctx.Value(asText{}) != nil }

// AsText is the context of such a query.
func AsText(ctx context.Context) context.Context { return context.WithValue(ctx, asText{}, true) }

// The layouts of times as text.
const (
	ClockLayout   = "2006-01-02 15:04:05.999999"
	InstantLayout = ClockLayout + "-07"
)

var (
	// What follows a message's first paragraph is a query plan or the statement.
	afterMessage = regexp.MustCompile(`(?s)\s*(SQLSTATE: \w{5}|\n== SQL).*`)
	// A failed conversion quotes the value, which may be personal.
	shownValue = regexp.MustCompile(`(?s)\] (The value |Text )?.* (of the type "|cannot be represented as|could not be parsed)`)
)

// Failure words an error that the server has sent.
func Failure(message, class, sqlState string) engine.Failure {
	failure := engine.Failure{Message: afterMessage.ReplaceAllString(strings.TrimSpace(message), "")}
	switch class, _, _ = strings.Cut(class, "."); {
	case class == "TABLE_OR_VIEW_NOT_FOUND" || class == "SCHEMA_NOT_FOUND":
		failure.Cause = engine.NoSuchTable
	case strings.HasPrefix(sqlState, "22"):
		failure.Message = shownValue.ReplaceAllString(failure.Message, "] A value (not shown) $2")
	}
	return failure
}
