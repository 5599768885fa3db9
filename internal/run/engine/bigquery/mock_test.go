package bigquery

import (
	"database/sql"
	"encoding/json"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	api "google.golang.org/api/bigquery/v2"
)

// mock answers the client's requests as a test tells it to. It runs no SQL.
type mock struct {
	sync.Mutex
	// jobs are those accepted, in order, and uploads their files.
	jobs    []*api.Job
	uploads [][]byte
	// react may change a new job, which has otherwise succeeded.
	react func(job *api.Job)
	// schema and pages are every query's result.
	schema []*api.TableFieldSchema
	pages  [][]*api.TableRow
	// lostReplies counts the accepted jobs whose reply is still to be replaced by an error.
	lostReplies int
	// ownJobsOnly refuses to list all users' jobs.
	noDataset, ownJobsOnly bool
	// cancelled has the ids of the jobs that were asked to stop.
	cancelled []string
}

func newMock(t *testing.T, m *mock) (*DB, *sql.Conn) {
	t.Helper()
	d, err := Open("bigquery://acme/sales?endpoint="+m.serve(t), Datasets{Names: []string{"staging", "sales"}})
	if err != nil {
		t.Fatal(err)
	}
	d.pace = pace{request: 20 * time.Second, poll: time.Millisecond, retry: time.Millisecond}
	conn, err := d.Connect(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = conn.Close(), d.Close() })
	return d, conn
}

func (m *mock) serve(t *testing.T) string {
	const root = "/bigquery/v2/projects/acme"
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+root+"/datasets/sales", m.dataset)
	mux.HandleFunc("POST "+root+"/jobs", func(w http.ResponseWriter, r *http.Request) { m.insert(w, r.Body, nil) })
	mux.HandleFunc("POST /upload"+root+"/jobs", m.upload)
	mux.HandleFunc("GET "+root+"/jobs", m.list)
	mux.HandleFunc("GET "+root+"/jobs/{id}", m.get)
	mux.HandleFunc("POST "+root+"/jobs/{id}/cancel", m.cancel)
	mux.HandleFunc("GET "+root+"/queries/{id}", m.results)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.Lock()
		defer m.Unlock()
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func reply(w http.ResponseWriter, body any) { _ = json.NewEncoder(w).Encode(body) }

func refuse(w http.ResponseWriter, code int, reason string) {
	w.WriteHeader(code)
	_, _ = io.WriteString(w, `{"error": {"code": `+strconv.Itoa(code)+`, "message": "refused", "errors": [{"reason": "`+reason+`"}]}}`)
}

func (m *mock) dataset(w http.ResponseWriter, _ *http.Request) {
	if m.noDataset {
		refuse(w, http.StatusNotFound, "notFound")
		return
	}
	reply(w, api.Dataset{Location: "europe-west2"})
}

func (m *mock) job(id string) *api.Job {
	if i := slices.IndexFunc(m.jobs, func(j *api.Job) bool { return j.JobReference.JobId == id }); i >= 0 {
		return m.jobs[i]
	}
	return nil
}

func (m *mock) upload(w http.ResponseWriter, r *http.Request) {
	_, settings, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	var pieces [2][]byte
	reader := multipart.NewReader(r.Body, settings["boundary"])
	for i := range pieces {
		piece, err := reader.NextPart()
		if err != nil {
			refuse(w, http.StatusBadRequest, "invalid")
			return
		}
		pieces[i], _ = io.ReadAll(piece)
	}
	m.insert(w, strings.NewReader(string(pieces[0])), pieces[1])
}

func (m *mock) insert(w http.ResponseWriter, body io.Reader, file []byte) {
	job := &api.Job{}
	if json.NewDecoder(io.LimitReader(body, 10_000_000)).Decode(job) != nil {
		refuse(w, http.StatusRequestEntityTooLarge, "invalid")
		return
	}
	if m.job(job.JobReference.JobId) != nil {
		refuse(w, http.StatusConflict, "duplicate")
		return
	}
	m.jobs = append(m.jobs, job)
	job.Status, job.Statistics = &api.JobStatus{State: "DONE"}, &api.JobStatistics{}
	if query := job.Configuration.Query; query == nil {
		m.uploads, job.Statistics.Load = append(m.uploads, file), &api.JobStatistics3{}
	} else {
		job.Statistics.Query = &api.JobStatistics2{StatementType: strings.Fields(query.Query)[0]}
		if query.CreateSession {
			job.Statistics.SessionInfo = &api.SessionInfo{SessionId: "session" + strconv.Itoa(len(m.jobs))}
		}
	}
	if m.react != nil {
		m.react(job)
	}
	if m.lostReplies > 0 {
		m.lostReplies--
		refuse(w, http.StatusServiceUnavailable, "backendError")
		return
	}
	reply(w, api.Job{JobReference: job.JobReference, Configuration: &api.JobConfiguration{Query: &api.JobConfigurationQuery{}}, Status: &api.JobStatus{State: "RUNNING"}})
}

// seen lets a cancelled job end, so that it does so only for a client that waits.
func (m *mock) seen(job *api.Job) {
	if slices.Contains(m.cancelled, job.JobReference.JobId) {
		job.Status = &api.JobStatus{State: "DONE", ErrorResult: &api.ErrorProto{Reason: "stopped"}}
	}
}

func (m *mock) get(w http.ResponseWriter, r *http.Request) {
	job := m.job(r.PathValue("id"))
	if job == nil || job.JobReference.Location != r.FormValue("location") {
		refuse(w, http.StatusNotFound, "notFound")
		return
	}
	reply(w, job)
	m.seen(job)
}

func (m *mock) list(w http.ResponseWriter, r *http.Request) {
	if m.ownJobsOnly && r.FormValue("allUsers") == "true" {
		refuse(w, http.StatusForbidden, "accessDenied")
		return
	}
	var list api.JobList
	for _, job := range m.jobs {
		if state := r.FormValue("stateFilter"); job.Statistics.ParentJobId == r.FormValue("parentJobId") && (state == "" || strings.EqualFold(state, job.Status.State)) {
			list.Jobs = append(list.Jobs, &api.JobListJobs{JobReference: job.JobReference, Status: job.Status, Statistics: job.Statistics})
			m.seen(job)
		}
	}
	reply(w, list)
}

func (m *mock) cancel(w http.ResponseWriter, r *http.Request) {
	m.cancelled = append(m.cancelled, r.PathValue("id"))
	reply(w, api.JobCancelResponse{})
}

func (m *mock) results(w http.ResponseWriter, r *http.Request) {
	result := api.GetQueryResultsResponse{JobComplete: true, Schema: &api.TableSchema{Fields: m.schema}}
	if page, _ := strconv.Atoi(r.FormValue("pageToken")); page < len(m.pages) {
		if result.Rows = m.pages[page]; page+1 < len(m.pages) {
			result.PageToken = strconv.Itoa(page + 1)
		}
	}
	reply(w, result)
}

// add records a job that no request made.
func (m *mock) add(id, state string, statistics api.JobStatistics) *api.Job {
	job := &api.Job{JobReference: &api.JobReference{ProjectId: "acme", JobId: id}, Status: &api.JobStatus{State: state}, Statistics: &statistics}
	m.jobs = append(m.jobs, job)
	return job
}

// makeScript gives a job children that have succeeded, each with one row.
func (m *mock) makeScript(job *api.Job, statementTypes ...string) {
	job.Statistics.Query.StatementType, job.Statistics.NumChildJobs = "SCRIPT", int64(len(statementTypes))
	for _, statementType := range statementTypes {
		query := &api.JobStatistics2{StatementType: statementType, NumDmlAffectedRows: 1}
		m.add("child"+strconv.Itoa(len(m.jobs)), "DONE", api.JobStatistics{ParentJobId: job.JobReference.JobId, Query: query})
	}
}

// accepted are the jobs that requests have made.
func (m *mock) accepted() []*api.Job {
	m.Lock()
	defer m.Unlock()
	return slices.DeleteFunc(slices.Clone(m.jobs), func(job *api.Job) bool { return job.Configuration == nil })
}

func execute(t *testing.T, conn *sql.Conn, statement string, args ...any) sql.Result {
	t.Helper()
	result, err := conn.ExecContext(t.Context(), statement, args...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}
