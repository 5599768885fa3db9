// Package spark runs on Apache Spark with Delta Lake, through Spark Connect.
package spark

import (
	"context"
	"database/sql"
	"errors"
	"strings"

	"github.com/apache/spark-connect-go/spark/sparkerrors"
	"google.golang.org/grpc/codes"

	"github.com/onceload/onceload/internal/run/engine"
	"github.com/onceload/onceload/internal/run/engine/delta"
)

// DB is a schema on a Spark Connect server.
type DB struct {
	*delta.DB
	address *address
}

// Open reads an address, and connects to nothing yet.
func Open(text string) (d *DB, err error) {
	d = &DB{}
	if d.address, err = parseAddress(text); err != nil {
		return nil, err
	}
	if d.DB, err = delta.Open(d, strings.Split(d.address.schema, "."), d.address.newFolder, d.address.landing); err != nil {
		return nil, err
	}
	return d, d.address.dial()
}

// Dialect implements engine.Engine.
func (*DB) Dialect() string { return "spark" }

// Close implements engine.Engine.
func (d *DB) Close() error { return errors.Join(d.DB.Close(), d.address.channel.Close()) }

// Text implements engine.Engine.
func (*DB) Text(ctx context.Context, conn *sql.Conn, statement string, to engine.Result) error {
	return engine.Stream(delta.AsText(ctx), conn, statement, to, kindOf)
}

// LostRace implements delta.Server.
func (*DB) LostRace(err error) bool {
	own, ok := errors.AsType[*sparkerrors.SparkError](err)
	return ok && strings.HasPrefix(own.Reason, "io.delta.exceptions.") && own.SqlState == "2D521"
}

// Explain implements engine.Engine.
func (*DB) Explain(err error) engine.Failure {
	own, ok := errors.AsType[*sparkerrors.SparkError](err)
	if !ok {
		own = sparkerrors.FromRPCError(err)
	}
	failure := delta.Failure(own.Message, own.ErrorClass, own.SqlState)
	if own.Code == codes.Unavailable {
		failure.Cause = engine.Disconnected
	}
	return failure
}
