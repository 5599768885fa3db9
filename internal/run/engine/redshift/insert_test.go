package redshift

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/onceload/onceload/internal/run/engine"
)

var (
	raw   = engine.Destination{Schema: "staging", Table: "notes_raw", Columns: []string{"_row", "note"}, Integers: 1}
	notes = [][]byte{nil, {}, []byte(`\N`), []byte("NULL"), []byte("it's \"so\" \\ \n\t<é> "), []byte(strings.Repeat("x", 6000))}
)

// manyRows fill several INSERT statements, and more than one part.
const manyRows = 42_000

func someRows(emit func(*engine.Row) error) error {
	for i := range manyRows {
		if err := emit(&engine.Row{Integers: []int64{int64(i)}, Texts: [][]byte{notes[i%len(notes)]}}); err != nil {
			return err
		}
	}
	return nil
}

func (c *cluster) mustHaveEveryRow(t *testing.T) {
	t.Helper()
	if len(c.records) != manyRows {
		t.Fatalf("%d rows arrived, want %d", len(c.records), manyRows)
	}
	for i, r := range c.records {
		if want := notes[i%len(notes)]; r.Row != int64(i) || (r.Note == nil) != (want == nil) || r.Note != nil && *r.Note != string(want) {
			t.Fatalf("row %d arrived as %+v", i, r)
		}
	}
}

func TestWithoutAWorkPlaceRowsGoAsParameters(t *testing.T) {
	var c cluster
	d, conn := c.start(t, false)
	if err := d.Insert(t.Context(), conn, raw, someRows); err != nil {
		t.Fatal(err)
	}
	c.mustHaveEveryRow(t)
	if c.copied > 0 || len(c.statements) < 10 {
		t.Errorf("%d rows were copied, in %d statements", c.copied, len(c.statements))
	}
}

func TestALargeBatchGoesThroughTheWorkPlace(t *testing.T) {
	var c cluster
	d, conn := c.start(t, true)
	if err := d.Insert(t.Context(), conn, raw, someRows); err != nil {
		t.Fatal(err)
	}
	c.mustHaveEveryRow(t)
	want := regexp.MustCompile(`^COPY "staging"."notes_raw" \("_row", "note"\)\nFROM 's3://b/x/onceload-\w+/manifest'\nIAM_ROLE 'arn:aws:iam::1:role/load'\n`)
	if len(c.statements) != 2 || !want.MatchString(c.statements[1]) {
		t.Errorf("%d statements, the last of them %.200s", len(c.statements), c.statements[len(c.statements)-1])
	}
	if len(c.objects) > 0 {
		t.Errorf("%d objects are left", len(c.objects))
	}
}

func TestAFailedCopyFailsTheLoadAndLeavesNoRowsInTheBucket(t *testing.T) {
	for want, c := range map[string]*cluster{"COPY loaded": {lost: 1}, "denied": {refusal: errors.New("denied")}} {
		d, conn := c.start(t, true)
		if err := d.Insert(t.Context(), conn, raw, someRows); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		if len(c.objects) > 0 {
			t.Errorf("%s: %d objects are left", want, len(c.objects))
		}
	}
}
