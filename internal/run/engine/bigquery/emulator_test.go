//go:build bigquery

package bigquery

import (
	"bytes"
	"crypto/rand"
	"database/sql"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/onceload/onceload/internal/run/engine"
)

// onEmulator gives a session with an empty raw table, in a new dataset of the emulator that scripts/with-bigquery has started.
func onEmulator(t *testing.T) (*DB, *sql.Conn, engine.Destination) {
	t.Helper()
	into, server := raw, os.Getenv("ONCELOAD_TEST_BIGQUERY")
	if into.Schema = "test_" + strings.ToLower(rand.Text()); server == "" {
		t.Fatal("ONCELOAD_TEST_BIGQUERY is not set; run this under scripts/with-bigquery")
	}
	d, err := Open("bigquery://test/"+into.Schema+"?endpoint="+server, Datasets{})
	if err != nil {
		t.Fatal(err)
	}
	conn, err := d.Connect(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = conn.Close(), d.Close() })
	for _, statement := range []string{"CREATE SCHEMA " + into.Schema, "CREATE TABLE " + into.Schema + ".t_raw (_fileid INT64, v STRING)"} {
		if _, err := conn.ExecContext(t.Context(), statement); err != nil {
			t.Fatal(err)
		}
	}
	return d, conn, into
}

func TestEmulatorGivesBackTheRowsThatItWasSent(t *testing.T) {
	awkward := [][]byte{[]byte("it's \"so\" \\ \n\t<é> "), nil, {}, []byte("NULL")}
	for way, texts := range map[string][][]byte{
		"as a parameter": awkward,
		"by a load job":  append(slices.Clone(awkward), bytes.Repeat([]byte("x"), batchBytes)),
	} {
		t.Run(way, func(t *testing.T) {
			d, conn, into := onEmulator(t)
			if err := d.Insert(t.Context(), conn, into, rowsOf(texts...)); err != nil {
				t.Fatal(err)
			}
			for i, want := range texts {
				var got sql.NullString
				err := conn.QueryRowContext(t.Context(), "SELECT v FROM "+into.Schema+".t_raw WHERE _fileid = @p1", i).Scan(&got)
				if err != nil || got.Valid != (want != nil) || got.String != string(want) {
					t.Errorf("row %d came back as %.40q, %v", i, got.String, err)
				}
			}
		})
	}
}

func TestEmulatorCountsChangesAndPassesOnARefusal(t *testing.T) {
	d, conn, into := onEmulator(t)
	if err := d.Insert(t.Context(), conn, into, rowsOf([]byte("mine"), []byte("mine"), []byte("another's"))); err != nil {
		t.Fatal(err)
	}
	if err := d.Hold(t.Context(), "mine"); err != nil {
		t.Fatal(err)
	}
	if err := d.SetVariable(conn, "holder", "mine"); err != nil {
		t.Fatal(err)
	}
	result, err := conn.ExecContext(t.Context(), "DELETE FROM "+into.Schema+".t_raw WHERE v = @onceload_holder")
	if err != nil {
		t.Fatal(err)
	}
	if changed, err := result.RowsAffected(); changed != 2 {
		t.Errorf("%d rows changed, %v", changed, err)
	}
	_, err = conn.ExecContext(t.Context(), "SELECT ERROR('onceload: the counts differ')")
	if err == nil || !strings.HasPrefix(d.Explain(err).Message, "onceload: the counts differ") {
		t.Errorf("the refusal came as %v", err)
	}
}
