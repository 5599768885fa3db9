package infer

import (
	"context"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/onceload/onceload/internal/input/records"
	"github.com/onceload/onceload/internal/plan/manifest"
)

const (
	sampledLines = 200
	triedRows    = 20_000
	longestTail  = 3
)

var (
	rareDelimiters = []string{"~|~", "|~|", "|^|", "||", "::", "^|", ";;", "\x01", "\x1f", "~", "^"}
	footerWord     = regexp.MustCompile(`(?i)^((grand )?totals?|sum|summe|gesamt|trailer|trl|eof|end of (file|report)|(row|record) ?count)\b`)
)

func firstLines(ctx context.Context, f openSample, layout manifest.Layout) (lines []string, err error) {
	err = records.EachLine(ctx, layout, f.name, f.input(), func(line string) error {
		if lines = append(lines, line); len(lines) == sampledLines {
			return io.EOF
		}
		return nil
	})
	return lines, unlessEnough(err)
}

func count(lines []string, holds func(string) bool) int {
	return len(slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !holds(line) }))
}

// guessMarks finds what must be known before the header can be: comments, a delimiter that the reader does not try, and one that ends each row.
func (s *survey) guessMarks(ctx context.Context, f openSample) error {
	lines, err := firstLines(ctx, f, s.Layout)
	if err != nil || len(lines) == 0 {
		return err
	}
	isHashed := func(line string) bool { return strings.HasPrefix(line, "#") }
	rows := slices.DeleteFunc(slices.Clone(lines), isHashed)
	// A header or a row that starts with # has separators like the others.
	separated := func(line string) bool {
		return isHashed(line) && strings.ContainsAny(line, ",;\t|") && !strings.HasPrefix(line, "# ")
	}
	if len(rows) > 0 && len(rows) < len(lines) && strings.ContainsAny(rows[0], ",;\t|") && !slices.ContainsFunc(lines, separated) {
		s.Comment, s.guesses["comment"], lines = "#", "some lines start with it, and are not rows", rows
	}
	for _, delimiter := range rareDelimiters {
		middle := lines[len(lines)/2]
		fields := strings.Count(middle, delimiter)
		agreeing := count(lines, func(line string) bool { return strings.Count(line, delimiter) == fields })
		usual := strings.ContainsAny(strings.ReplaceAll(lines[0], delimiter, ""), ",;\t|")
		if s.Delimiter == "" && fields > 0 && !usual && strings.Contains(lines[0], delimiter) && 4*agreeing >= 3*len(lines) {
			s.Delimiter, s.guesses["delimiter"] = delimiter, "nearly every line has it as often"
		}
	}
	for _, delimiter := range []string{s.Delimiter, ",", ";", "\t", "|"} {
		trailing := count(lines[1:], func(line string) bool {
			return strings.HasSuffix(line, delimiter) && strings.Count(line, delimiter) > strings.Count(lines[0], delimiter)
		})
		if delimiter != "" && strings.Contains(lines[0], delimiter) && trailing > 0 && 10*trailing >= 9*(len(lines)-1) {
			s.TrailingDelimiter, s.guesses["trailing_delimiter"] = true, "the rows end with a delimiter, and the header does not"
		}
	}
	return nil
}

// split is how a file's rows fare under a layout.
type split struct {
	rows, broken int
	// tail is the last rows, as their first cell or else their text, and marks those that are broken.
	tail       []string
	tailBroken []bool
}

func trySplit(ctx context.Context, f openSample, source manifest.Source, most int) (out split, err error) {
	_, err = records.Read(ctx, source, f.name, f.input(), func(row *records.Row) error {
		text := row.Extra
		if out.rows++; row.Error != "" {
			out.broken++
		} else if at := slices.IndexFunc(row.Values, func(value []byte) bool { return len(value) > 0 }); at >= 0 {
			text = row.Values[at]
		}
		drop := max(0, len(out.tail)-longestTail+1)
		out.tail, out.tailBroken = append(out.tail[drop:], string(text[:min(len(text), 100)])), append(out.tailBroken[drop:], row.Error != "")
		if out.rows == most {
			return io.EOF
		}
		return nil
	})
	return out, unlessEnough(err)
}

// guessHabits takes each key under which fewer of a file's rows are broken, and then looks for a footer.
func (s *survey) guessHabits(ctx context.Context, f openSample, source manifest.Source) error {
	best, err := trySplit(ctx, f, source, triedRows)
	if escaped := source; s.Format == manifest.CSV && (best.broken > 0 || err != nil) {
		escaped.Escape = `\`
		if got, failed := trySplit(ctx, f, escaped, triedRows); failed == nil && (err != nil || got.broken < best.broken) {
			source, best, err = escaped, got, nil
			s.Escape, s.guesses["escape"] = escaped.Escape, "rows that have a backslash split only with it"
		}
	}
	if err != nil {
		return err
	}
	if best.rows == triedRows {
		if best, err = trySplit(ctx, f, source, -1); err != nil {
			return err
		}
	}
	padded := source
	padded.PadShortRows = true
	mended, _ := trySplit(ctx, f, padded, triedRows) // it cannot fail where the same rows did not
	if short := min(best.broken, triedRows) - mended.broken; short > longestTail && 10*short >= mended.rows && s.Format == manifest.CSV && !s.NoHeader {
		s.PadShortRows, s.guesses["short_rows"] = true, "many rows lack their last fields; check that those are the ones left out"
		clear(best.tailBroken)
	}
	s.guessFooter(best)
	return nil
}

// guessFooter takes a line that starts as totals do, and those after it. It leaves other broken lines to the quarantine, since a file that is cut off ends so too.
func (s *survey) guessFooter(file split) {
	for i, text := range file.tail {
		text = strings.TrimLeft(text, `", `)
		word := footerWord.FindString(text)
		if !file.tailBroken[i] && strings.Trim(text[len(word):], ": ") != "" {
			continue // a value that only starts so, as Total Energies does
		}
		endsRows := s.Format == manifest.XLSX || !slices.Contains(file.tailBroken[i+1:], false)
		if lines := len(file.tail) - i; word != "" && endsRows && file.rows > lines {
			s.SkipFooter, s.FooterStarts, s.guesses["skip_footer"] = lines, word, "the file ends with what looks like a summary"
			return
		}
	}
	if last := len(file.tail) - 1; last >= 0 && file.tailBroken[last] {
		s.note("The last line is not a row. If every file ends so, set source.skip_footer.")
	}
}

// noteEscapes does not set the key, since a Windows path has backslashes too.
func (s *survey) noteEscapes() {
	escaped := slices.ContainsFunc(s.root.children, func(f *field) bool { return f.escaped })
	dumped := slices.ContainsFunc(s.root.children, func(f *field) bool { return slices.Contains(f.nullWords, `\N`) })
	if escaped && dumped && s.Escape == "" && s.Format == manifest.CSV {
		s.note(`Some values have backslashes, and others are \N. If a database wrote the files, set source.escape: '\'.`)
	}
}
