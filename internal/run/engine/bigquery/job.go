package bigquery

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"

	bq "cloud.google.com/go/bigquery"
	"google.golang.org/api/iterator"
)

const (
	mostAttempts = 10
	mostSends    = 3
	longestPoll  = 2 * time.Second
	// longestPause outlasts the ten seconds over which a table's rate limits are counted.
	longestPause = 16 * time.Second
)

// task is work that one job does.
type task struct {
	location string
	// send asks for the job, within sendTime.
	send     func(ctx context.Context, id bq.JobIDConfig, labels map[string]string) (*bq.Job, error)
	sendTime time.Duration
}

// run sees a task through, and gives the job that did it. A new job follows only one that is known to have changed nothing.
func (d *DB) run(ctx context.Context, t task) (*bq.Job, error) {
	for attempt, pause := 1, d.pace.retry; ; attempt, pause = attempt+1, min(2*pause, longestPause) {
		owner := d.owner.Load()
		id := bq.JobIDConfig{JobID: owner.newJobID(), Location: t.location}
		job, err := d.submit(ctx, t, id, owner.labels())
		if err == nil {
			err = d.await(ctx, job)
		}
		if err != nil {
			if job != nil || ctx.Err() != nil || unanswered(err) {
				d.abandon(ctx, id)
			}
			return nil, err
		}
		if err = job.LastStatus().Err(); err == nil {
			return job, nil
		}
		if attempt == mostAttempts || !transient(err) || !d.changedNothing(ctx, job) {
			return nil, err
		}
		if err := sleep(ctx, pause/2+rand.N(pause/2)); err != nil {
			return nil, err
		}
	}
}

// submit keeps to one id, which BigQuery accepts only once.
func (d *DB) submit(ctx context.Context, t task, id bq.JobIDConfig, labels map[string]string) (*bq.Job, error) {
	for sends := 1; ; sends++ {
		job, err := within(ctx, t.sendTime, func(ctx context.Context) (*bq.Job, error) { return t.send(ctx, id, labels) })
		if httpStatus(err) == http.StatusConflict {
			if earlier, missing := d.find(ctx, id); httpStatus(missing) != http.StatusNotFound {
				return earlier, missing
			}
		}
		// The client repeats a request until its time is up, but sends an upload only once.
		if err == nil || sends == mostSends || errors.Is(err, context.DeadlineExceeded) || !unanswered(err) && !transient(err) {
			return job, err
		}
		if err := sleep(ctx, d.pace.retry<<sends); err != nil {
			return nil, err
		}
	}
}

func (d *DB) find(ctx context.Context, id bq.JobIDConfig) (*bq.Job, error) {
	client, err := d.client()
	if err != nil {
		return nil, err
	}
	return within(ctx, d.pace.request, func(ctx context.Context) (*bq.Job, error) {
		return client.JobFromIDLocation(ctx, id.JobID, id.Location)
	})
}

// await returns when a job has ended, well or not. The client's Wait would take a job's own rate limit for the request's, and never return.
func (d *DB) await(ctx context.Context, job *bq.Job) error {
	for pause := d.pace.poll; job.LastStatus() == nil || !job.LastStatus().Done(); pause = min(pause+pause/4, longestPoll) {
		if err := sleep(ctx, pause); err != nil {
			return err
		}
		if _, err := within(ctx, d.pace.request, job.Status); err != nil {
			return err
		}
	}
	return nil
}

// abandon tries to stop a job that may be running. It waits, since a session takes no other job meanwhile.
func (d *DB) abandon(ctx context.Context, id bq.JobIDConfig) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), d.pace.request)
	defer cancel()
	if job, err := d.find(ctx, id); err == nil && job.Cancel(ctx) == nil {
		_ = d.await(ctx, job) // the lease's next holder stops what is left
	}
}

// transient reports whether BigQuery has turned work down for a reason that passes.
func transient(err error) bool {
	reason, message := describe(err)
	return reason == "rateLimitExceeded" || reason == "jobRateLimitExceeded" || strings.Contains(message, "Could not serialize access")
}

// changedNothing is false for a failed script whose earlier statements may have committed.
func (d *DB) changedNothing(ctx context.Context, failed *bq.Job) bool {
	children, err := d.children(ctx, failed)
	for _, child := range children {
		if status := child.LastStatus(); status == nil || status.Err() == nil && queryStatistics(child).StatementType != "SELECT" {
			return false
		}
	}
	return err == nil
}

// children are the jobs of a script's statements.
func (d *DB) children(ctx context.Context, job *bq.Job) ([]*bq.Job, error) {
	count := statistics(job).NumChildJobs
	if count == 0 && queryStatistics(job).StatementType != "SCRIPT" {
		return nil, nil
	}
	children, err := d.list(ctx, job.Children)
	if err == nil && int64(len(children)) < count {
		err = errors.New("BigQuery does not list all of a script's jobs")
	}
	return children, err
}

func (d *DB) list(ctx context.Context, open func(context.Context) *bq.JobIterator) ([]*bq.Job, error) {
	return within(ctx, d.pace.request, func(ctx context.Context) (jobs []*bq.Job, err error) {
		for listing := open(ctx); ; {
			job, err := listing.Next()
			if errors.Is(err, iterator.Done) {
				return jobs, nil
			}
			if err != nil {
				return nil, err
			}
			jobs = append(jobs, job)
		}
	})
}

func statistics(job *bq.Job) *bq.JobStatistics {
	if status := job.LastStatus(); status != nil && status.Statistics != nil {
		return status.Statistics
	}
	return &bq.JobStatistics{}
}

func queryStatistics(job *bq.Job) *bq.QueryStatistics {
	if query, ok := statistics(job).Details.(*bq.QueryStatistics); ok {
		return query
	}
	return &bq.QueryStatistics{}
}

func within[T any](ctx context.Context, limit time.Duration, call func(context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return call(ctx)
}

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pause):
		return nil
	}
}
