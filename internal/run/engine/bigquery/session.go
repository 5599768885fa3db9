package bigquery

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	bq "cloud.google.com/go/bigquery"
)

// needsSession matches each statement that may keep state. A session costs two jobs, which a command that only looks can spare.
var needsSession = regexp.MustCompile(`(?i)\b(TEMP|TEMPORARY|_SESSION)\b`)

// variable matches the parameters that stand for a script's variables.
var variable = regexp.MustCompile(`@onceload_\w+`)

// connector makes sessions for database/sql.
type connector struct{ db *DB }

func (connector) Driver() driver.Driver { return nil }

func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	client, err := c.db.client()
	if err == nil {
		_, err = c.db.place(ctx)
	}
	if err != nil {
		return nil, err
	}
	return &session{db: c.db, client: client, variables: map[string]string{}}, nil
}

// session is a driver.Conn.
type session struct {
	db     *DB
	client *bq.Client
	// id and location are empty until a statement has needed BigQuery's session.
	id, location string
	// variables holds each value by its parameter's name.
	variables map[string]string
}

// SetVariable implements engine.Binder.
func (*DB) SetVariable(conn *sql.Conn, name, value string) error {
	return conn.Raw(func(s any) error {
		s.(*session).variables["onceload_"+name] = value
		return nil
	})
}

func (*session) Prepare(string) (driver.Stmt, error) { return nil, errors.ErrUnsupported }
func (*session) Begin() (driver.Tx, error)           { return nil, errors.ErrUnsupported }

// CheckNamedValue lets Insert's rows through.
func (*session) CheckNamedValue(arg *driver.NamedValue) error {
	if _, ok := arg.Value.(*bq.QueryParameterValue); ok {
		return nil
	}
	return driver.ErrSkip
}

func (s *session) ExecContext(ctx context.Context, statement string, args []driver.NamedValue) (driver.Result, error) {
	job, err := s.execute(ctx, statement, args)
	if err != nil {
		return nil, err
	}
	return result{ctx, s.db, job}, nil
}

func (s *session) QueryContext(ctx context.Context, statement string, args []driver.NamedValue) (driver.Rows, error) {
	job, err := s.execute(ctx, statement, args)
	if err != nil {
		return nil, err
	}
	return readRows(ctx, job, s.db.pace.request)
}

func (s *session) execute(ctx context.Context, statement string, args []driver.NamedValue) (*bq.Job, error) {
	if s.id == "" && needsSession.MatchString(statement) {
		if err := s.start(ctx); err != nil {
			return nil, err
		}
	}
	query := s.query(statement)
	for _, arg := range args {
		// A step's statements all get the same arguments, and some kinds of statement take none.
		if name := "p" + strconv.Itoa(arg.Ordinal); strings.Contains(statement, "@"+name) {
			query.Parameters = append(query.Parameters, bq.QueryParameter{Name: name, Value: arg.Value})
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(variable.FindAllString(statement, -1)))) {
		query.Parameters = append(query.Parameters, bq.QueryParameter{Name: name[1:], Value: s.variables[name[1:]]})
	}
	return s.run(ctx, query)
}

func (s *session) query(statement string) *bq.Query {
	query := s.client.Query(statement)
	// A project can have another default.
	query.ConnectionProperties = []*bq.ConnectionProperty{{Key: "time_zone", Value: "UTC"}}
	if s.id != "" {
		query.ConnectionProperties = append(query.ConnectionProperties, &bq.ConnectionProperty{Key: "session_id", Value: s.id})
	}
	return query
}

func (s *session) run(ctx context.Context, query *bq.Query) (*bq.Job, error) {
	at, err := s.db.place(ctx)
	if err != nil {
		return nil, err
	}
	// In onceload's own SQL, a name without a dataset is a temporary table.
	if at.dataset != "" && ctx.Value(asText{}) != nil {
		query.DefaultProjectID, query.DefaultDatasetID = s.db.address.project, at.dataset
	}
	send := func(ctx context.Context, id bq.JobIDConfig, labels map[string]string) (*bq.Job, error) {
		query.JobIDConfig, query.Labels = id, labels
		return query.Run(ctx)
	}
	return s.db.run(ctx, task{cmp.Or(s.location, at.location), send, s.db.pace.request})
}

func (s *session) start(ctx context.Context) error {
	text, err := s.db.statements.Render("start_session", nil)
	if err != nil {
		return err
	}
	query := s.query(text)
	query.CreateSession = true
	job, err := s.run(ctx, query)
	if err != nil {
		return err
	}
	info := statistics(job).SessionInfo
	if info == nil || info.SessionID == "" {
		return errors.New("BigQuery was asked for a session, and named none")
	}
	s.id, s.location = info.SessionID, job.Location()
	return nil
}

// Close asks for the session's end without waiting for it. Failing that, BigQuery ends it after a day.
func (s *session) Close() error {
	if s.id == "" {
		return nil
	}
	text, err := s.db.statements.Render("end_session", nil)
	if err != nil {
		return err
	}
	// It has no holder's marks, so that the next holder leaves it alone.
	query := s.query(text)
	query.Location = s.location
	_, _ = within(context.Background(), min(5*time.Second, s.db.pace.request), query.Run)
	return nil
}

// result is a driver.Result. It keeps its statement's context, since a script's count takes another request.
type result struct {
	ctx context.Context
	db  *DB
	job *bq.Job
}

func (result) LastInsertId() (int64, error) { return 0, errors.ErrUnsupported }

func (r result) RowsAffected() (count int64, err error) {
	jobs, err := r.db.children(r.ctx, r.job)
	if len(jobs) == 0 {
		jobs = []*bq.Job{r.job}
	}
	for _, job := range jobs {
		count += queryStatistics(job).NumDMLAffectedRows
	}
	return count, err
}
