package records

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/onceload/onceload/internal/plan/manifest"
)

const reasonBrokenJSON = "is not valid JSON; mend the line at the source"

var reasonTooDeep = fmt.Sprintf("nests deeper than %d levels, which is the limit; flatten it at the source", maxDepth)

// endOfFile is what peek returns in place of a byte.
const endOfFile = -1

// jsonReader finds the records in a stream of JSON values, holding one record at a time.
type jsonReader struct {
	scanner
	window  *window
	records *jsonRecords
	// scout is set if fields are read from the documents around the records.
	scout *scout
	// sawLine means that an object stood on one line, as in JSON Lines, and sawArray that an array held records.
	sawLine, sawArray bool
}

func readJSON(out *output, part *unpacked) error {
	if slices.ContainsFunc(out.src.Fields, manifest.Field.IsBeside) {
		return readWithScout(out, part)
	}
	return readText(out, part, readValues)
}

func readValues(out *output, w *window) error {
	return (&jsonReader{window: w, records: newJSONRecords(out)}).read()
}

func (r *jsonReader) read() error {
	for out := r.records.out; ; {
		c, err := r.peek()
		switch {
		case err != nil:
		case c == endOfFile:
			return r.records.finish()
		case out.src.Records != "" && c != 'n':
			err = r.document(out.src.Records)
		case c == '[' && !r.sawLine:
			r.sawArray = true
			err = r.recordsHere()
		case r.sawArray || out.src.Records != "":
			err = r.record()
		default:
			err = r.line()
		}
		if err != nil {
			return err
		}
	}
}

// peek takes white space and returns the byte after it.
func (r *jsonReader) peek() (int, error) {
	for w := r.window; ; {
		for i, c := range w.text() {
			if !isSpace(c) {
				w.take(i)
				return int(c), nil
			}
		}
		if w.take(len(w.text())); w.final() {
			return endOfFile, nil
		}
		if err := w.extend(); err != nil {
			return 0, err
		}
	}
}

// search returns the offset of the first byte from an offset on that is wanted, or the end of the file.
func (r *jsonReader) search(from int, wanted func(byte) bool) (offset, found int, err error) {
	for w := r.window; ; {
		text := w.text()
		if i := slices.IndexFunc(text[from:], wanted); i >= 0 {
			return from + i, int(text[from+i]), nil
		}
		if from = len(text); w.final() {
			return from, endOfFile, nil
		}
		if err := w.extend(); err != nil {
			return 0, 0, err
		}
	}
}

// scanValue scans the value at the front of the window, which then holds the rest of its spaces too.
func (r *jsonReader) scanValue() (valid bool, err error) {
	for w := r.window; ; {
		valid = r.scan(w.text())
		if w.final() || slices.ContainsFunc(w.text()[r.i:], isNotBlank) {
			return valid, nil
		}
		if err := w.extend(); err != nil {
			return false, err
		}
	}
}

func isNotBlank(c byte) bool  { return c != ' ' && c != '\t' }
func isNotSpace(c byte) bool  { return !isSpace(c) }
func isLineBreak(c byte) bool { return c == '\n' || c == '\r' }

// line reads a value outside any array. If it is broken, only its line is lost.
func (r *jsonReader) line() error {
	valid, err := r.scanValue()
	if err != nil {
		return err
	}
	text := r.window.text()
	if next := slices.IndexFunc(text[r.i:], isNotBlank); valid && next >= 0 && !isLineBreak(text[r.i+next]) {
		// Only another record may follow on the line. Anything else shows that this one is not whole.
		rest := text[r.i+next:]
		valid = (text[0] == '{' || text[0] == 'n') && (rest[0] == '{' || rest[0] == 'n')
	}
	if !valid {
		return r.brokenLine()
	}
	r.sawLine = r.sawLine || text[0] == '{' && !slices.ContainsFunc(text[:r.i], isLineBreak)
	return r.emit()
}

func (r *jsonReader) emit() error {
	err := r.records.emit(&r.scanner, r.window)
	r.window.take(r.i)
	return err
}

func (r *jsonReader) brokenLine() error {
	end, lineBreak, err := r.search(0, isLineBreak)
	if err != nil {
		return err
	}
	_, next, err := r.search(end, isNotSpace)
	if err != nil {
		return err
	}
	w := r.window
	line := w.text()[:end]
	switch {
	case lineBreak == endOfFile && r.records.picker.record == 0 && line[0] != '{':
		return fmt.Errorf("%s: the file is not JSON; check `format` and `encoding`", w.place(0))
	case lineBreak == endOfFile && !r.tooDeep:
		return fmt.Errorf("%s: the last line is not valid JSON and has no line break, so the file may be cut off; deliver it again in full", w.place(0))
	case r.i > end && r.startsDocument(bytes.TrimSpace(line), next):
		return r.errSyntax(r.i)
	}
	reason := reasonBrokenJSON
	if r.tooDeep && r.i < end {
		reason = reasonTooDeep
	}
	w.take(end)
	return r.records.out.reject(line, reason)
}

// startsDocument tells the first line of a pretty-printed value from a broken line of JSON Lines.
// Reading on inside a broken document would take its inner objects for records.
func (r *jsonReader) startsDocument(line []byte, next int) bool {
	if r.sawLine {
		return next == '"' && len(line) == 1
	}
	return len(line) == 1 || bytes.HasSuffix(line, []byte("[")) || next != '{' && next != 'n' && next != endOfFile
}

func (r *jsonReader) errSyntax(offset int) error {
	w := r.window
	switch {
	case r.tooDeep:
		return fmt.Errorf("%s: a value %s", w.place(offset), reasonTooDeep)
	case offset == len(w.text()):
		return fmt.Errorf("%s: %w", w.place(offset), errCutOff)
	default:
		return fmt.Errorf("%s: the text is not valid JSON, which has no NaN, Infinity, comments or trailing commas; mend it at the source", w.place(offset))
	}
}

// mustScan scans a value inside a document, where a fault fails the file.
func (r *jsonReader) mustScan() error {
	if _, err := r.peek(); err != nil {
		return err
	}
	valid, err := r.scanValue()
	if err == nil && !valid {
		return r.errSyntax(r.i)
	}
	return err
}

func (r *jsonReader) record() error {
	if err := r.mustScan(); err != nil {
		return err
	}
	return r.emit()
}

func (r *jsonReader) skip() error {
	err := r.mustScan()
	if err == nil {
		r.window.take(r.i)
	}
	return err
}

// expect takes the next byte, which must be one of those allowed.
func (r *jsonReader) expect(allowed ...byte) (byte, error) {
	c, err := r.peek()
	if err != nil {
		return 0, err
	}
	if c == endOfFile || !slices.Contains(allowed, byte(c)) {
		return 0, r.errSyntax(0)
	}
	r.window.take(1)
	return byte(c), nil
}

// each streams the array or object at the front of the window. The callback reads one element or member.
func (r *jsonReader) each(closer byte, read func() error) error {
	r.window.take(1)
	c, err := r.peek()
	if c == int(closer) {
		r.window.take(1)
		return nil
	}
	for after := byte(','); err == nil && after == ','; {
		if err = read(); err == nil {
			after, err = r.expect(',', closer)
		}
	}
	return err
}

// recordsHere reads an array of records, a single one, or null.
func (r *jsonReader) recordsHere() error {
	switch c, err := r.peek(); {
	case err != nil:
		return err
	case c == '[':
		return r.each(']', r.record)
	}
	if err := r.mustScan(); err != nil {
		return err
	}
	if c := r.compact[0]; c != '{' && c != 'n' {
		return fmt.Errorf("%s: `records` leads to a single value; point it at the array of records", r.window.place(0))
	}
	return r.emit()
}

// document reads the records at a path in one document.
func (r *jsonReader) document(path string) error {
	if r.scout != nil {
		if err := r.scout.next(); err != nil {
			return err
		}
	}
	found := false
	err := r.follow(path, true, func() error {
		if found {
			return errNamedTwice(r.window.place(0), path)
		}
		found = true
		return r.recordsHere()
	})
	if err == nil && !found {
		return fmt.Errorf("%s: the document that ends here has no %q; set `records` to the path of its array of records", r.window.place(0), path)
	}
	return err
}

// follow streams a value and calls arrive at the path in it. At the top, one key may spell the whole path.
func (r *jsonReader) follow(path string, top bool, arrive func() error) error {
	step, rest, deeper := strings.Cut(path, ".")
	enter := func(key string) error {
		switch {
		case key == path && (top || !deeper):
			return arrive()
		case key == step:
			return r.follow(rest, false, arrive)
		default:
			return r.skip()
		}
	}
	switch c, err := r.peek(); {
	case err != nil:
		return err
	case c == '[':
		index := -1
		return r.each(']', func() error { index++; return enter(strconv.Itoa(index)) })
	case c == '{':
		return r.each('}', func() error {
			key, err := r.key()
			if err != nil {
				return err
			}
			return enter(key)
		})
	default:
		return r.skip()
	}
}

// key takes a member's key and colon.
func (r *jsonReader) key() (string, error) {
	if err := r.mustScan(); err != nil {
		return "", err
	}
	if r.compact[0] != '"' {
		return "", r.errSyntax(0)
	}
	key := string(unquote(r.compact, new([]byte)))
	r.window.take(r.i)
	_, err := r.expect(':')
	return key, err
}
