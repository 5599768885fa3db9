package bigquery

import (
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"testing"

	api "google.golang.org/api/bigquery/v2"

	"github.com/onceload/onceload/templates"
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
	for _, statement := range []string{"SELECT 1", "SET onceload_holder = 'me'", "SELECT 2"} {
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
		"europe-west2 time_zone=UTC DECLARE onceload_holder, onceload_file, onceload_older_than, onceload_rereads STRING\n",
		"europe-west2 time_zone=UTC session_id=session2 SET onceload_holder = 'me'",
		"europe-west2 time_zone=UTC session_id=session2 SELECT 2",
		"europe-west2 time_zone=UTC session_id=session2 CALL BQ.ABORT_SESSION()\n",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestEveryVariableOfTheTemplatesIsDeclared(t *testing.T) {
	files, _ := fs.Glob(templates.FS, "*/*.tmpl")
	others := regexp.MustCompile(`^(duckdb|postgres|snowflake|spark|databricks)/`)
	for _, file := range slices.DeleteFunc(files, others.MatchString) {
		text, _ := templates.FS.ReadFile(file)
		for _, use := range regexp.MustCompile(`"variable" "(\w+)"`).FindAllSubmatch(text, -1) {
			if name := "onceload_" + string(use[1]); !slices.Contains(variables, name) {
				t.Errorf("%s reads %s", file, name)
			}
		}
	}
}

func TestTheDatasetIsTheDefaultOnceItExists(t *testing.T) {
	m := &mock{noDataset: true}
	m.react = func(*api.Job) { m.noDataset = false }
	_, conn := newMock(t, m)
	execute(t, conn, "CREATE SCHEMA sales")
	execute(t, conn, "SELECT 1")
	jobs := m.accepted()
	if before, after := jobs[0].Configuration.Query.DefaultDataset, jobs[1].Configuration.Query.DefaultDataset; before != nil || after.DatasetId != "sales" {
		t.Errorf("got %v, then %v", before, after)
	}
}

func TestOnlyTheParametersThatAreUsedAreSent(t *testing.T) {
	m := &mock{}
	_, conn := newMock(t, m)
	execute(t, conn, "SELECT @p1, @p3", 7, "unused", "it's")
	var got []string
	for _, p := range m.accepted()[0].Configuration.Query.QueryParameters {
		got = append(got, fmt.Sprint(p.Name, " ", p.ParameterType.Type, " ", p.ParameterValue.Value))
	}
	if !slices.Equal(got, []string{"p1 INT64 7", "p3 STRING it's"}) {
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
