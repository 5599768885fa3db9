package bigquery

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	api "google.golang.org/api/bigquery/v2"

	"github.com/onceload/onceload/internal/run/engine"
)

func TestOnlyWhatSurelyChangedNothingIsTriedAgain(t *testing.T) {
	limited := api.ErrorProto{Reason: "rateLimitExceeded", Message: "too many table update operations"}
	for name, c := range map[string]struct {
		failure api.ErrorProto
		// done has the statements of a script that came before its failure.
		done           []string
		failures, jobs int
	}{
		"rate limit":              {failure: limited, failures: 2, jobs: 3},
		"lasting rate limit":      {failure: limited, failures: 99, jobs: mostAttempts},
		"conflict":                {failure: api.ErrorProto{Reason: "invalidQuery", Message: "Could not serialize access to table t"}, failures: 1, jobs: 2},
		"internal error":          {failure: api.ErrorProto{Reason: "backendError"}, failures: 1, jobs: 1},
		"daily quota":             {failure: api.ErrorProto{Reason: "quotaExceeded"}, failures: 1, jobs: 1},
		"script that only looked": {failure: limited, done: []string{"SELECT"}, failures: 1, jobs: 2},
		"script that has written": {failure: limited, done: []string{"SELECT", "INSERT"}, failures: 1, jobs: 1},
	} {
		t.Run(name, func(t *testing.T) {
			m, left := &mock{}, c.failures
			m.react = func(job *api.Job) {
				if left--; left >= 0 {
					job.Status.ErrorResult = &c.failure
				}
				if c.done != nil {
					m.makeScript(job, c.done...)
				}
			}
			_, conn := newMock(t, m)
			_, err := conn.ExecContext(t.Context(), "UPDATE t")
			if jobs := len(m.accepted()); jobs != c.jobs || (err == nil) != (c.jobs > c.failures) {
				t.Errorf("%d jobs gave %v", jobs, err)
			}
		})
	}
}

func TestAStatementWhoseReplyIsLostRunsOnce(t *testing.T) {
	m := &mock{lostReplies: 1, react: func(job *api.Job) { job.Statistics.Query.NumDmlAffectedRows = 1 }}
	_, conn := newMock(t, m)
	if count, _ := execute(t, conn, "UPDATE t").RowsAffected(); count != 1 || len(m.accepted()) != 1 {
		t.Errorf("%d jobs changed %d rows", len(m.accepted()), count)
	}
}

func TestASilentServerCountsAsDisconnected(t *testing.T) {
	m := &mock{}
	d, conn := newMock(t, m)
	d.pace.request = 50 * time.Millisecond
	m.Lock()
	defer m.Unlock()
	if _, err := conn.ExecContext(t.Context(), "UPDATE t"); err == nil || d.Explain(err).Cause != engine.Disconnected {
		t.Errorf("got %v", err)
	}
}

func TestACancelledContextEndsItsJob(t *testing.T) {
	for name, delay := range map[string]time.Duration{"while it is sent": 0, "while it runs": 50 * time.Millisecond} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			m := &mock{react: func(job *api.Job) {
				job.Status.State = "RUNNING"
				time.AfterFunc(delay, cancel)
			}}
			_, conn := newMock(t, m)
			_, err := conn.ExecContext(ctx, "MERGE t")
			if jobs := m.accepted(); !errors.Is(err, context.Canceled) || len(jobs) != 1 || jobs[0].Status.State != "DONE" {
				t.Errorf("got %v, and the job is %s", err, jobs[0].Status.State)
			}
		})
	}
}

func TestHoldEndsTheJobsOfEarlierHolders(t *testing.T) {
	lease := mark("acme.staging")
	earlier, me, stranger := &owner{lease, mark("earlier")}, &owner{lease, mark("me")}, &owner{mark("acme.other"), mark("earlier")}
	for _, ownJobsOnly := range []bool{false, true} {
		m := &mock{ownJobsOnly: ownJobsOnly}
		left := []*api.Job{m.add(earlier.newJobID(), "PENDING", api.JobStatistics{}), m.add(earlier.newJobID(), "RUNNING", api.JobStatistics{})}
		for _, bystander := range []*owner{me, stranger, nil} {
			m.add(bystander.newJobID(), "RUNNING", api.JobStatistics{})
		}
		d, conn := newMock(t, m)
		if err := d.Hold(t.Context(), "me"); err != nil {
			t.Fatal(err)
		}
		execute(t, conn, "MERGE t")
		mine := m.accepted()[0]
		for _, job := range m.jobs {
			if slices.Contains(m.cancelled, job.JobReference.JobId) != slices.Contains(left, job) || slices.Contains(left, job) && job.Status.State != "DONE" {
				t.Errorf("%s is %s, after cancelling %q", job.JobReference.JobId, job.Status.State, m.cancelled)
			}
		}
		labels := mine.Configuration.Labels
		if labels["onceload_lease"] != lease || labels["onceload_holder"] != me.holder || !strings.HasPrefix(mine.JobReference.JobId, me.holderPrefix()) {
			t.Errorf("%s has the labels %v", mine.JobReference.JobId, labels)
		}
	}
}
