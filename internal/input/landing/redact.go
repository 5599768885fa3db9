package landing

import (
	"context"
	"errors"
	"regexp"
)

// redactedError leaves out the queries and user names of URLs, where tokens and signatures travel.
type redactedError struct{ cause error }

var urlSecrets = regexp.MustCompile(`\?[^\s"]+|[^\s/"]+(:|%3A)[^\s/"]+@`)

func (e redactedError) Error() string { return urlSecrets.ReplaceAllString(e.cause.Error(), "") }

// Is lets a cancelled run be recognised, but no broken connection pass for the end of a file.
func (e redactedError) Is(target error) bool {
	return (target == context.Canceled || target == context.DeadlineExceeded) && errors.Is(e.cause, target)
}

// Redact takes the credentials out of an object store's error.
func Redact(err error) error {
	if err == nil {
		return nil
	}
	return redactedError{err}
}
