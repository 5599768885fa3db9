// Package databricks runs on a Databricks SQL warehouse, through the vendor's driver.
package databricks

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"net"
	"regexp"

	_ "github.com/databricks/databricks-sql-go" // for sql.Open
	dbxerrors "github.com/databricks/databricks-sql-go/errors"
	"github.com/databricks/databricks-sql-go/logger"

	"github.com/onceload/onceload/internal/run/engine"
	"github.com/onceload/onceload/internal/run/engine/delta"
)

// DB is a schema of Unity Catalog.
type DB struct {
	*delta.DB
	address   address
	connector driver.Connector
}

// Open reads an address, and connects to nothing yet.
func Open(text string) (d *DB, err error) {
	d = &DB{}
	if d.address, err = parseAddress(text); err != nil {
		return nil, err
	}
	// The driver would log each statement that fails, with its values.
	logger.SetLogOutput(io.Discard)
	vendors, err := sql.Open("databricks", d.address.source)
	if err != nil {
		return nil, errAddress
	}
	defer vendors.Close()
	if d.connector, err = vendors.Driver().(driver.DriverContext).OpenConnector(d.address.source); err != nil {
		return nil, errAddress
	}
	d.DB, err = delta.Open(d, []string{d.address.catalog, d.address.schema}, d.newFolder, d.address.landing)
	return d, err
}

// Dialect implements engine.Engine.
func (*DB) Dialect() string { return "databricks" }

// Dial implements delta.Server.
func (d *DB) Dial(ctx context.Context) (delta.Client, error) {
	conn, err := d.connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return session{conn.(delta.Client)}, nil
}

// Text implements engine.Engine.
func (*DB) Text(ctx context.Context, conn *sql.Conn, statement string, to engine.Result) error {
	return engine.Stream(delta.AsText(ctx), conn, statement, to, kindOf)
}

var (
	// The driver puts its own words before the server's, which start with the error's class.
	serverMessage = regexp.MustCompile(`(?s)\[([A-Z][A-Z_0-9.]+)\].*`)
	lostRace      = regexp.MustCompile(`^DELTA_(CONCURRENT_|METADATA_CHANGED|PROTOCOL_CHANGED)`)
	// A URL to upload to is signed in its query.
	urlQuery = regexp.MustCompile(`(https?://[^\s"?]*)\?[^\s"]*`)
)

// LostRace implements delta.Server.
func (*DB) LostRace(err error) bool {
	found := serverMessage.FindStringSubmatch(err.Error())
	return found != nil && lostRace.MatchString(found[1])
}

// Explain implements engine.Engine.
func (*DB) Explain(err error) engine.Failure {
	message := urlQuery.ReplaceAllString(err.Error(), "$1")
	var refused dbxerrors.DBExecutionError
	if found := serverMessage.FindStringSubmatch(message); found != nil && errors.As(err, &refused) {
		return delta.Failure(found[0], found[1], refused.SqlState())
	}
	if errors.As(err, new(net.Error)) || errors.Is(err, driver.ErrBadConn) {
		return engine.Failure{Message: message, Cause: engine.Disconnected}
	}
	return engine.Failure{Message: message}
}
