package bigquery

import (
	"context"
	"fmt"
	"slices"
	"testing"

	api "google.golang.org/api/bigquery/v2"
)

func properties(job *api.Job) (text string) {
	for _, p := range job.Configuration.Query.ConnectionProperties {
		text += " " + p.Key + "=" + p.Value
	}
	return text
}

func TestASessionStartsWhenNeededAndEndsWithItsConnection(t *testing.T) {
	m := &mock{}
	_, conn := newMock(t, m)
	for _, statement := range []string{"SELECT 1", "CREATE TEMP TABLE t (n INT64)", "SELECT 2"} {
		execute(t, conn, statement)
	}
	if err := conn.Close(); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, job := range m.accepted() {
		got = append(got, job.JobReference.Location+properties(job)+" "+job.Configuration.Query.Query)
	}
	want := []string{
		"europe-west2 time_zone=UTC SELECT 1",
		"europe-west2 time_zone=UTC SELECT 1\n",
		"europe-west2 time_zone=UTC session_id=session2 CREATE TEMP TABLE t (n INT64)",
		"europe-west2 time_zone=UTC session_id=session2 SELECT 2",
		"europe-west2 time_zone=UTC session_id=session2 CALL BQ.ABORT_SESSION()\n",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestTheDatasetIsTheDefaultOfAUsersQueryOnceItExists(t *testing.T) {
	m := &mock{noDataset: true}
	m.react = func(*api.Job) { m.noDataset = false }
	_, conn := newMock(t, m)
	users := context.WithValue(t.Context(), asText{}, true)
	for _, ctx := range []context.Context{users, users, t.Context()} {
		if _, err := conn.ExecContext(ctx, "SELECT 1"); err != nil {
			t.Fatal(err)
		}
	}
	var got []bool
	for _, job := range m.accepted() {
		dataset := job.Configuration.Query.DefaultDataset
		got = append(got, dataset != nil && dataset.DatasetId == "sales")
	}
	if !slices.Equal(got, []bool{false, true, false}) {
		t.Errorf("got %v", got)
	}
}

func TestOnlyTheParametersThatAreUsedAreSent(t *testing.T) {
	m := &mock{}
	db, conn := newMock(t, m)
	if err := db.SetVariable(conn, "holder", "me"); err != nil {
		t.Fatal(err)
	}
	execute(t, conn, "SELECT @p1, @p3, @onceload_holder, @onceload_file, @onceload_holder", 7, "unused", "it's")
	var got []string
	for _, p := range m.accepted()[0].Configuration.Query.QueryParameters {
		got = append(got, fmt.Sprint(p.Name, " ", p.ParameterType.Type, " ", p.ParameterValue.Value))
	}
	if !slices.Equal(got, []string{"p1 INT64 7", "p3 STRING it's", "onceload_file STRING ", "onceload_holder STRING me"}) {
		t.Errorf("got %q", got)
	}
}

func TestRowsAffected(t *testing.T) {
	m := &mock{}
	for want, react := range map[int64]func(*api.Job){
		0: nil,
		1: func(job *api.Job) { job.Statistics.Query.NumDmlAffectedRows = 1 },
		2: func(job *api.Job) { m.makeScript(job, "UPDATE", "UPDATE") },
	} {
		m = &mock{react: react}
		_, conn := newMock(t, m)
		if got, err := execute(t, conn, "UPDATE t").RowsAffected(); got != want || err != nil {
			t.Errorf("got %d, %v, want %d", got, err, want)
		}
	}
}
