package redshift

import (
	"errors"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

func TestOwnOptionsDoNotReachTheServer(t *testing.T) {
	a, err := parseAddress("redshift://me:s%40cret@db.example/dev?schema=raw&sslmode=verify-full&work=s3://b/x/&iam_role=arn:aws:iam::1:role/load")
	if err != nil {
		t.Fatal(err)
	}
	if want := "postgres://me:s%40cret@db.example:5439/dev?sslmode=verify-full"; a.server != want {
		t.Errorf("got %s, want %s", a.server, want)
	}
	if a.schema != "raw" || a.work.Host != "b" || a.work.Path != "x" || a.role != "arn:aws:iam::1:role/load" {
		t.Errorf("got %+v", a)
	}
}

func TestBadAddresses(t *testing.T) {
	for address, want := range map[string]error{
		"redshift:///dev":                                    errAddress,
		"redshift://me:se/cret@db/dev":                       errAddress,
		"redshift://me:secret@db/dev?a=%zz":                  errAddress,
		"redshift://me:secret@db/dev?sslmode=perhaps":        errAddress,
		`redshift://me:secret@db/dev?schema=a"b`:             errSchema,
		"redshift://me:secret@db/dev?work=gs://b":            errWork,
		"redshift://db/dev?work=s3://key:secret@b":           errWork,
		"redshift://db/dev?iam_role=arn:aws:iam::1:role/r":   errRole,
		"redshift://db/dev?work=s3://b&iam_role=arn:secret'": errRole,
	} {
		if _, err := Open(address); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", address, err, want)
		}
	}
}

func TestErrorsShowRefusalsAndHideValues(t *testing.T) {
	for want, server := range map[string]*pgconn.PgError{
		"onceload: the leader refuses": {Message: `invalid input syntax for integer: "onceload: the leader refuses"`},
		"onceload: a node refuses": {
			Message: "Invalid digit, Value 'o', Pos 0, Type: Integer",
			Detail:  "\n  code:      1207\n  context:   onceload: a node refuses\n  query:     12\n",
		},
		"invalid input syntax for type date": {Message: `invalid input syntax for type date: "someone@example.com"`},
	} {
		if got := new(DB).Explain(server).Message; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
