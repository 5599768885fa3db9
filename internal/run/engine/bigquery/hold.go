package bigquery

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"strings"
	"time"

	bq "cloud.google.com/go/bigquery"
)

// longestHandover is how long a cancelled job gets to end. Most take under a minute.
const longestHandover = 4 * time.Minute

// owner marks the jobs of a lease's holder. It is nil for a process that has taken no lease.
// The marks are in a job's id as well as its labels, since a listing may withhold the configuration of another user's job.
type owner struct{ lease, holder string }

// mark fits a name to the few characters that labels and ids allow.
func mark(name string) string {
	sum := sha256.Sum256([]byte(name))
	return hex.EncodeToString(sum[:10])
}

func (o *owner) leasePrefix() string  { return "onceload_" + o.lease + "_" }
func (o *owner) holderPrefix() string { return o.leasePrefix() + o.holder + "_" }

func (o *owner) newJobID() string {
	if o == nil {
		return "onceload_" + rand.Text()
	}
	return o.holderPrefix() + rand.Text()
}

func (o *owner) labels() map[string]string {
	if o == nil {
		return nil
	}
	return map[string]string{"onceload_lease": o.lease, "onceload_holder": o.holder}
}

// Hold marks every later job as this holder's, and ends the jobs of the lease's earlier holders.
// A job outlives its client, and two MERGEs that overlap could both insert a key.
func (d *DB) Hold(ctx context.Context, holder string) error {
	o := &owner{mark(d.address.project + "." + d.staging), mark(holder)}
	d.owner.Store(o)
	deadline := time.Now().Add(longestHandover)
	for pause := d.pace.poll; ; pause = min(2*pause, longestPoll) {
		left, err := d.leftBehind(ctx, o)
		if len(left) == 0 || err != nil {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("the job %s of an earlier run has not ended; cancel it or wait for it, and try again", left[0].ID())
		}
		for _, job := range left {
			_, err := within(ctx, d.pace.request, func(ctx context.Context) (struct{}, error) { return struct{}{}, job.Cancel(ctx) })
			// Without the right to cancel another user's job, waiting for it is as safe.
			if err != nil && httpStatus(err) != http.StatusForbidden {
				return err
			}
		}
		if err := sleep(ctx, pause); err != nil {
			return err
		}
	}
}

// leftBehind lists pending jobs first, so that one which starts meanwhile is not missed.
func (d *DB) leftBehind(ctx context.Context, o *owner) (left []*bq.Job, err error) {
	for _, state := range []bq.State{bq.Pending, bq.Running} {
		jobs, err := d.jobsIn(ctx, state, true)
		if httpStatus(err) == http.StatusForbidden {
			jobs, err = d.jobsIn(ctx, state, false)
		}
		if err != nil {
			return nil, err
		}
		for _, job := range jobs {
			if strings.HasPrefix(job.ID(), o.leasePrefix()) && !strings.HasPrefix(job.ID(), o.holderPrefix()) {
				left = append(left, job)
			}
		}
	}
	return left, nil
}

func (d *DB) jobsIn(ctx context.Context, state bq.State, allUsers bool) ([]*bq.Job, error) {
	client, err := d.client()
	if err != nil {
		return nil, err
	}
	return d.list(ctx, func(ctx context.Context) *bq.JobIterator {
		jobs := client.Jobs(ctx)
		jobs.State, jobs.AllUsers = state, allUsers
		return jobs
	})
}
