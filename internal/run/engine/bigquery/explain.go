package bigquery

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"regexp"

	bq "cloud.google.com/go/bigquery"
	"google.golang.org/api/googleapi"

	"github.com/onceload/onceload/internal/run/engine"
)

var (
	// A script adds the place of the statement that failed.
	refusal = regexp.MustCompile(`(?s)(onceload: .*?)(?: at \[[^\]]*\d+:\d+\])*$`)
	// A failed conversion quotes the value, which may be personal.
	shownValue = regexp.MustCompile(`(?s)^((?:Query error: )?(?:Bad \w+ value|Invalid (?:BIG)?NUMERIC value|Invalid (?:date|time|datetime|timestamp)(?: string)?|` +
		`Failed to parse input string|Could not cast literal|\w+ (?:overflow|out of range)))(?::| ["']).*`)
	noSuchTable = regexp.MustCompile(`Not found: (Table|Dataset)|must be qualified with a dataset`)
	// The query of an upload's URL lets anyone continue it.
	urlQuery = regexp.MustCompile(`(https?://[^\s"?]*)\?[^\s"]*`)
)

// Explain implements engine.Engine.
func (*DB) Explain(err error) engine.Failure {
	reason, message := describe(err)
	message = shownValue.ReplaceAllString(message, "$1 (not shown)")
	if found := refusal.FindStringSubmatch(message); found != nil {
		return engine.Failure{Message: found[1]}
	}
	failure := engine.Failure{Message: urlQuery.ReplaceAllString(message, "$1")}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		failure.Message, failure.Cause = "BigQuery has not answered in time: "+failure.Message, engine.Disconnected
	case unanswered(err):
		failure.Cause = engine.Disconnected
	case noSuchTable.MatchString(message):
		failure.Cause = engine.NoSuchTable
	case reason == "duplicate":
		failure.Cause = engine.NameTaken
	}
	return failure
}

// describe gives BigQuery's own words, for a failed job or a refused request.
func describe(err error) (reason, message string) {
	if failed, ok := errors.AsType[*bq.Error](err); ok {
		return failed.Reason, failed.Message
	}
	if refused, ok := errors.AsType[*googleapi.Error](err); ok && refused.Message != "" {
		if len(refused.Errors) > 0 {
			reason = refused.Errors[0].Reason
		}
		return reason, refused.Message
	}
	return "", err.Error()
}

// httpStatus is zero unless a request was refused.
func httpStatus(err error) int {
	if refused, ok := errors.AsType[*googleapi.Error](err); ok {
		return refused.Code
	}
	return 0
}

// unanswered reports whether a request may have been carried out all the same.
func unanswered(err error) bool {
	return httpStatus(err) >= http.StatusInternalServerError || errors.As(err, new(net.Error)) ||
		errors.Is(err, context.DeadlineExceeded) || errors.Is(err, io.ErrUnexpectedEOF)
}
