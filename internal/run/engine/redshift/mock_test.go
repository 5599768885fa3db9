package redshift

import (
	"bytes"
	"compress/gzip"
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"
)

// record is a row as it arrives, by either way.
type record struct {
	Row  int64   `json:"_row"`
	Note *string `json:"note"`
}

// cluster stands for a connection and a bucket. It notes the rows that reach it, and runs no SQL.
type cluster struct {
	driver.Conn
	sync.Mutex
	objects    map[string][]byte
	statements []string
	records    []record
	copied     int64
	// lost is how many rows a COPY drops, and refusal what it fails with.
	lost    int64
	refusal error
}

// start gives a driver whose work place, if it is to have one, is the cluster's bucket.
func (c *cluster) start(t *testing.T, withWork bool) (*DB, *sql.Conn) {
	t.Helper()
	for name, value := range map[string]string{
		"AWS_ACCESS_KEY_ID": "key", "AWS_SECRET_ACCESS_KEY": "secret", "AWS_REGION": "us-east-1", "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull, "AWS_PROFILE": "",
	} {
		t.Setenv(name, value)
	}
	c.objects = map[string][]byte{}
	bucket := httptest.NewServer(c)
	t.Cleanup(bucket.Close)
	address := "redshift://me@127.0.0.1/dev"
	if withWork {
		address += "?iam_role=arn:aws:iam::1:role/load&work=" + url.QueryEscape("s3://b/x?use_path_style=true&endpoint="+bucket.URL)
	}
	d, err := Open(address)
	if err != nil {
		t.Fatal(err)
	}
	db := sql.OpenDB(c)
	conn, err := db.Conn(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = errors.Join(conn.Close(), db.Close(), d.Close()) })
	return d, conn
}

func (c *cluster) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.Lock()
	defer c.Unlock()
	if name := "s3:/" + r.URL.Path; r.Method == http.MethodPut {
		c.objects[name], _ = io.ReadAll(r.Body)
	} else {
		delete(c.objects, name)
		w.WriteHeader(http.StatusNoContent)
	}
}

func (c *cluster) Connect(context.Context) (driver.Conn, error) { return c, nil }
func (*cluster) Driver() driver.Driver                          { return nil }
func (*cluster) Close() error                                   { return nil }

func (c *cluster) ExecContext(_ context.Context, statement string, args []driver.NamedValue) (driver.Result, error) {
	c.Lock()
	defer c.Unlock()
	c.statements = append(c.statements, statement)
	if strings.HasPrefix(statement, "COPY") {
		return driver.ResultNoRows, errors.Join(c.refusal, c.copy(strings.Split(statement, "'")[1]))
	}
	for ; len(args) > 0; args = args[2:] {
		r := record{Row: args[0].Value.(int64)}
		if note, ok := args[1].Value.(string); ok {
			r.Note = &note
		}
		c.records = append(c.records, r)
	}
	return driver.ResultNoRows, nil
}

func (c *cluster) copy(place string) error {
	var manifest struct{ Entries []struct{ URL string } }
	if err := json.Unmarshal(c.objects[place], &manifest); err != nil {
		return err
	}
	for _, entry := range manifest.Entries {
		part, err := gzip.NewReader(bytes.NewReader(c.objects[entry.URL]))
		if err != nil {
			return err
		}
		for lines := json.NewDecoder(part); lines.More(); c.copied++ {
			var r record
			if err := lines.Decode(&r); err != nil {
				return err
			}
			c.records = append(c.records, r)
		}
	}
	return nil
}

func (c *cluster) QueryContext(context.Context, string, []driver.NamedValue) (driver.Rows, error) {
	return count(c.copied - c.lost), nil
}

type count int64

func (count) Columns() []string { return []string{"count"} }
func (count) Close() error      { return nil }

func (n count) Next(into []driver.Value) error {
	into[0] = int64(n)
	return nil
}
