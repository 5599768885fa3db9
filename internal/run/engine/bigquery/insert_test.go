package bigquery

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"
	api "google.golang.org/api/bigquery/v2"

	"github.com/onceload/onceload/internal/run/engine"
)

var (
	raw     = engine.Destination{Schema: "staging", Table: "t_raw", Columns: []string{"_file_id", "v"}, Integers: 1}
	markers = engine.Destination{Table: "markers", Columns: []string{"n", "v"}, Integers: 1, Temporary: true}
)

// rowsOf uses one buffer throughout, as the runner may.
func rowsOf(texts ...[]byte) engine.Rows {
	return func(emit func(*engine.Row) error) error {
		row, buffer := engine.Row{Integers: []int64{0}, Texts: [][]byte{nil}}, make([]byte, 0, 16)
		for i, text := range texts {
			if row.Integers[0], row.Texts[0] = int64(i), nil; text != nil {
				row.Texts[0] = append(buffer, text...)
			}
			if err := emit(&row); err != nil {
				return err
			}
		}
		return nil
	}
}

func sentRows(job *api.Job) []*api.QueryParameterValue {
	return job.Configuration.Query.QueryParameters[0].ParameterValue.ArrayValues
}

func storeAll(job *api.Job) { job.Statistics.Query.NumDmlAffectedRows = int64(len(sentRows(job))) }

func TestFewRowsGoAsOneStatement(t *testing.T) {
	m := &mock{react: storeAll}
	d, conn := newMock(t, m)
	for _, rows := range []engine.Rows{rowsOf(), rowsOf([]byte("a"), nil, []byte{}, []byte("'\n"))} {
		if err := d.Insert(t.Context(), conn, raw, rows); err != nil {
			t.Fatal(err)
		}
	}
	jobs := m.accepted()
	var got []string
	for _, row := range sentRows(jobs[0]) {
		got = append(got, row.StructValues["c0"].Value+row.StructValues["c1"].Value)
	}
	statement := jobs[0].Configuration.Query.Query
	if len(jobs) != 1 || !slices.Equal(got, []string{"0=a", "1", "2=", "3='\n"}) || !strings.HasPrefix(statement, "INSERT INTO `staging`.`t_raw` (`_fileid`, `v`)") {
		t.Errorf("%d jobs sent %q by %s", len(jobs), got, statement)
	}
}

func TestATemporaryTablesRowsAreSplitToFitRequests(t *testing.T) {
	m := &mock{react: storeAll}
	d, conn := newMock(t, m)
	// JSON spells this character in six bytes.
	wide := bytes.Repeat([]byte("<"), 1<<20)
	if err := d.Insert(t.Context(), conn, markers, rowsOf(wide, wide, nil, nil)); err != nil || len(m.accepted()) != 3 {
		t.Errorf("%d jobs gave %v", len(m.accepted()), err)
	}
	if err := d.Insert(t.Context(), conn, markers, rowsOf(slices.Concat(wide, wide))); err == nil || !strings.Contains(err.Error(), "smaller") {
		t.Errorf("a row beyond any request gave %v", err)
	}
}

func TestManyRowsAreLoadedOnceThoughTheReplyIsLost(t *testing.T) {
	// These make two row groups.
	texts := append([][]byte{[]byte("a\x00\"\n"), nil, {}}, slices.Repeat([][]byte{bytes.Repeat([]byte("x"), 1<<20)}, 33)...)
	m := &mock{lostReplies: 1, react: func(job *api.Job) { job.Statistics.Load.OutputRows = int64(len(texts)) }}
	d, conn := newMock(t, m)
	if err := d.Insert(t.Context(), conn, raw, rowsOf(texts...)); err != nil || len(m.accepted()) != 1 {
		t.Fatalf("%d jobs gave %v", len(m.accepted()), err)
	}
	load := m.accepted()[0].Configuration.Load
	if got := []string{load.DestinationTable.DatasetId, load.SourceFormat, load.CreateDisposition, load.WriteDisposition}; !slices.Equal(got, []string{"staging", "PARQUET", "CREATE_NEVER", "WRITE_APPEND"}) {
		t.Errorf("got %q", got)
	}
	table, err := pqarrow.ReadTable(t.Context(), bytes.NewReader(m.uploads[0]), nil, pqarrow.ArrowReadProperties{}, memory.DefaultAllocator)
	if err != nil {
		t.Fatal(err)
	}
	defer table.Release()
	got := table.Column(1).Data().Chunk(0).(*array.String)
	if table.Schema().Field(0).Name != "_fileid" || int(table.NumRows()) != len(texts) || got.Value(0) != string(texts[0]) || !got.IsNull(1) || got.IsNull(2) || got.Value(2) != "" {
		t.Errorf("the file has %d other rows, of %v", table.NumRows(), table.Schema())
	}
}

func TestRowsThatAreNotReportedAsStoredFailTheInsert(t *testing.T) {
	for _, size := range []int{1, batchBytes} {
		d, conn := newMock(t, &mock{})
		if err := d.Insert(t.Context(), conn, raw, rowsOf(make([]byte, size))); err == nil || !strings.Contains(err.Error(), "reports 0") {
			t.Errorf("%d bytes gave %v", size, err)
		}
	}
}
