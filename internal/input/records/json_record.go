package records

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/onceload/onceload/internal/plan/manifest"
)

const reasonNotObject = "is not a JSON object; deliver each record as one"

// jsonRecords turns scanned values into rows.
type jsonRecords struct {
	out    *output
	picker *picker
	// unwraps means that no declared field reaches into Kafka Connect's wrapper itself.
	unwraps bool
	// beside has the values that the document gives to each of its records.
	beside [][]byte
}

func newJSONRecords(out *output) *jsonRecords {
	found := func(path string, declared bool) {
		out.summary.Fields = append(out.summary.Fields, path)
		if !declared {
			out.noteUndeclared(path)
		}
	}
	inPayload := func(f manifest.Field) bool { return strings.HasPrefix(f.Name+".", "payload.") }
	return &jsonRecords{
		out:     out,
		picker:  newPicker(out.src.Fields, "", out.row.Values, found),
		unwraps: !slices.ContainsFunc(out.src.Fields, inPayload),
	}
}

// emit sends the value that was just scanned from the front of the window.
func (r *jsonRecords) emit(s *scanner, w *window) error {
	record := s.compact
	if payload := wrappedPayload(record); payload != nil && (r.unwraps || payload[0] == 'n') {
		record = payload
	}
	switch {
	case record[0] == 'n':
		return nil
	case record[0] != '{':
		return r.out.reject(s.compact, reasonNotObject)
	case s.reason != "":
		return r.out.reject(s.compact, s.reason)
	}
	clear(r.out.row.Values)
	copy(r.out.row.Values, r.beside)
	reason := r.picker.pick(record)
	if r.out.hasNewFields() {
		return r.out.errNewFields(w.place(0))
	}
	if reason != "" {
		return r.out.reject(s.compact, reason)
	}
	return r.out.send(record, "")
}

// wrappedPayload returns the payload of an object whose only keys are payload and perhaps schema.
func wrappedPayload(record []byte) (payload []byte) {
	if !bytes.HasPrefix(record, []byte(`{"payload":`)) && !bytes.HasPrefix(record, []byte(`{"schema":`)) {
		return nil
	}
	for rest := record[1:]; len(rest) > 1; {
		var key, value []byte
		key, value, rest = cutMember(rest)
		if string(key) == `"payload"` && payload == nil {
			payload = value
		} else if string(key) != `"schema"` {
			return nil
		}
	}
	return payload
}

// finish fails a file in which no object has any required field, or any declared one. Having only some
// is left to the checks on each row, since a file of deletes rightly lacks all but the key and order.
func (r *jsonRecords) finish() error {
	out := r.out
	if r.picker.record == 0 || out.src.Fieldless {
		return nil
	}
	isMet := func(need manifest.Need) bool { return need.Required && need.In(out.summary.Fields) }
	if !out.src.Keyless && !slices.ContainsFunc(out.src.Needs, isMet) {
		if err := out.checkRequired("every record"); err != nil {
			return err
		}
	}
	if len(r.picker.seen) == 0 && len(r.picker.root.children) > 0 {
		return fmt.Errorf("every record: none has any of the fields %s; check `records` and the columns' `from`", quoteNames(fieldNames(out.src), ", "))
	}
	return nil
}
