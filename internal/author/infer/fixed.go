package infer

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/onceload/onceload/internal/input/records"
	"github.com/onceload/onceload/internal/plan/manifest"
)

// looksFixed reports whether lines have columns of spaces where others would have a delimiter.
func looksFixed(lines []string) bool {
	for _, delimiter := range append([]string{",", ";", "\t", "|"}, rareDelimiters...) {
		if 4*count(lines, func(line string) bool { return strings.Contains(line, delimiter) }) >= 3*len(lines) {
			return false
		}
	}
	return len(lines) > 1 && slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, "  ") }) && len(ranges(lines)) > 1
}

// ranges starts a field after each run of places at which every line has a space.
func ranges(lines []string) (found []manifest.Range) {
	var used []bool
	for _, line := range lines {
		used = append(used, make([]bool, max(0, utf8.RuneCountInString(line)-len(used)))...)
		for i, c := range []rune(line) {
			used[i] = used[i] || c != ' '
		}
	}
	for i := range used {
		if i == 0 || used[i] && !used[i-1] && slices.Contains(used[:i], true) {
			found = append(found, manifest.Range{First: i + 1})
		}
		found[len(found)-1].Last = i + 1
	}
	return found
}

func (s *survey) readFixed(ctx context.Context, f openSample) error {
	if len(s.root.children) == 0 {
		lines, err := firstLines(ctx, f, s.Layout)
		if err != nil || len(lines) == 0 {
			return err
		}
		s.placeFields(lines)
	}
	var columns []records.StoredColumn
	for _, field := range s.root.children {
		columns = append(columns, records.StoredColumn{Name: field.name})
	}
	return s.readColumns(ctx, f, columns)
}

func (s *survey) placeFields(lines []string) {
	s.note("The fields are parted where the first %d lines all have spaces. Check each from against the file's layout: fields that touch are taken for one.", len(lines))
	hasDigit := func(line string) bool { return strings.ContainsFunc(line, unicode.IsDigit) }
	var header []rune
	if len(lines) > 1 && !hasDigit(lines[0]) && slices.ContainsFunc(lines, hasDigit) {
		s.SkipRows, s.guesses["skip_rows"] = new(1), "the first line has no digit, so it is taken for a heading"
		if header = []rune(lines[0]); len(ranges(lines)) < len(ranges(lines[1:])) && len(strings.Fields(lines[0])) < len(ranges(lines[1:])) {
			header, lines = nil, lines[1:]
		}
	}
	for i, at := range ranges(lines) {
		name := fmt.Sprintf("%d-%d", at.First, at.Last)
		label := strings.TrimSpace(string(header[min(at.First-1, len(header)):min(at.Last, len(header))]))
		if s.root.child(name, name).label = label; label == "" {
			s.root.index[name].label = fmt.Sprintf("column_%d", i+1)
		}
	}
}
