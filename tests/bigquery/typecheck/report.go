package main

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
)

// A report prints failures as they are found, and keeps the totals.
type report struct {
	out        io.Writer
	statements int
	failures   int
}

func (r *report) fail(place string, err error) {
	r.failures++
	// The analyser follows a mismatch with every signature of the function, each on several lines.
	message, _, _ := strings.Cut(err.Error(), "Signature:")
	fmt.Fprintf(r.out, "%s: %s\n", place, strings.Join(strings.Fields(message), " "))
}

// failAt reports an error in a text that starts on the given line of a file.
func (r *report) failAt(path string, line int, err error) {
	var located *lineError
	if errors.As(err, &located) {
		line += located.linesDown
	}
	r.fail(fmt.Sprintf("%s:%d", path, line), err)
}

// A lineError is a fault some lines below the start of the text that was examined.
type lineError struct {
	linesDown int
	message   string
}

func (e *lineError) Error() string { return e.message }

var position = regexp.MustCompile(` \[at (\d+):\d+\]`)

// locate takes the position out of the library's message, which is the only place where it gives one.
func locate(err error) *lineError {
	located := &lineError{message: position.ReplaceAllString(err.Error(), "")}
	if match := position.FindStringSubmatch(err.Error()); match != nil {
		located.linesDown = must(strconv.Atoi(match[1])) - 1
	}
	return located
}
