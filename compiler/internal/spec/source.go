package spec

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan/manifest"
)

func (d *draft) buildSource() {
	s := &d.source.v
	format := d.sourceFormat()
	d.dropForFormat(format)
	source := table.Source{
		Path:   s.path.v,
		Format: format,
		Layout: manifest.Layout{
			Delimiter: s.delimiter.v,
			Quote:     strings.TrimPrefix(s.quote.v, `"`),
			NoHeader:  !s.header.or(true),
			Encoding:  s.encoding.v,
			Records:   s.records.v,

			Sheet: s.sheet.v, Compression: s.compression.v, Escape: s.escape.v, Comment: s.comment.v,
			TrailingDelimiter: s.trailingDelimiter.v, PadShortRows: s.shortRows.v == "pad",
			SkipFooter: s.skipFooter.or(min(1, len(s.footerStarts.v))), FooterStarts: s.footerStarts.v,
		},
		NullIf:        values(s.nullIf),
		Decimal:       s.decimal.or("."),
		Thousands:     s.thousands.v,
		Timezone:      s.timezone.or(utc),
		Markers:       s.markers.v,
		ReadyFile:     s.readyFile.v,
		QuotedNumbers: s.quotedNumbers.v,
	}
	if s.skipRows.ok() {
		source.SkipRows = new(s.skipRows.v)
	}
	if !format.Nests() && !s.nullIf.given() {
		source.NullIf = []string{""}
	}
	if source.Escape == cmp.Or(source.Quote, `"`) {
		source.Escape = "" // A doubled quote is always read as one.
	}
	d.table.Source = source
	d.checkMarks()
}

// checkMarks refuses characters that would mean two things.
func (d *draft) checkMarks() {
	s, source := &d.source.v, d.table.Source
	d.checkFieldPaths(s.records)
	if source.Thousands == source.Decimal && !s.decimal.bad {
		d.fail(s.thousands.at, problemf(codeConflict, "%s is both the thousands mark and the decimal mark", quoted(source.Decimal)).
			fixf(`for 1.234,5 set decimal: "," and thousands: "."; for 1,234.5 the other way round`))
	}
	if quote := cmp.Or(source.Quote, `"`); quote != manifest.NoQuote && strings.Contains(source.Delimiter, quote) && !s.quote.bad {
		d.fail(s.delimiter.at, problemf(codeConflict, "%s is both the delimiter and the quote", quoted(quote)).
			fixf("change one of them, or set quote: none"))
	}
	if source.Escape != "" && strings.Contains(cmp.Or(source.Delimiter, ",;|\t"), source.Escape) {
		d.fail(s.escape.at, problemf(codeConflict, "%s could be both the escape and the delimiter", quoted(source.Escape)).fixf("set delimiter to another"))
	}
	if c := source.Comment; c != "" && (c == cmp.Or(source.Quote, `"`) || c == cmp.Or(source.Delimiter, ",") || strings.HasPrefix(source.FooterStarts, c)) {
		d.fail(s.comment.at, problemf(codeConflict, "a row or the footer can start with %s too", quoted(c)).fixf("choose text that only comments start with"))
	}
	if source.FooterStarts != "" && source.SkipFooter == 0 {
		d.fail(s.skipFooter.at, problemf(codeConflict, "footer_starts describes a footer, and skip_footer says that there is none").fixf("give the footer's number of lines"))
	}
}

// sourceFormat returns "" if a mistake hides the format.
func (d *draft) sourceFormat() manifest.Format {
	s := d.source.v
	if !s.path.given() && !d.source.bad && !d.strays["source"] {
		d.missing(d.ownPlace(d.source.key), "path", problemf(codeMissingKey, "the spec does not say where its files are").
			fixf(`add source: {path: "%s/*.csv"}`, cmp.Or(d.name.v, "orders")))
	}
	if s.format.given() || !s.path.ok() || d.strays["format"] {
		return s.format.v
	}
	format := formatOf(s.path.v)
	if format == "" {
		d.fail(d.ownPlace(d.source.key), problemf(codeMissingKey, "the path's extension does not show the files' format").
			fixf("add format: csv, json, parquet, xlsx, avro or fixed under source"))
	}
	return format
}

func (d *draft) dropForFormat(format manifest.Format) {
	if format == "" {
		return
	}
	s, why, fix := &d.source.v, "to "+string(format)+" files", "remove it, or change source.format"
	if format != manifest.CSV {
		drop(d, &s.delimiter, why, fix)
		drop(d, &s.quote, why, fix)
		drop(d, &s.escape, why, fix)
		dropIf(d, s.trailingDelimiter.v, &s.trailingDelimiter, why, fix)
		dropIf(d, s.shortRows.v == "pad", &s.shortRows, why, fix)
	}
	if format.Nests() {
		dropIf(d, !s.header.v, &s.header, why, fix)
		drop(d, &s.skipRows, why, fix)
		drop(d, &s.comment, why, fix)
		drop(d, &s.skipFooter, why, fix)
		drop(d, &s.footerStarts, why, fix)
	}
	if format == manifest.Fixed {
		dropIf(d, s.header.v, &s.header, why, "pass over a header with skip_rows: 1")
		s.header = opt[bool]{key: d.root, at: d.root}
	}
	dropIf(d, format != manifest.XLSX, &s.sheet, why, fix)
	dropIf(d, format != manifest.JSON, &s.records, why, fix)
	dropIf(d, format.HasSchema() || format == manifest.XLSX, &s.encoding, why, fix)
	dropIf(d, !format.Nests(), &s.quotedNumbers, why, fix)
}

// checkFields refuses names that no file of the format can have.
func (d *draft) checkFields(fields []opt[string]) {
	source := d.table.Source
	for _, field := range fields {
		inside, isBeside := strings.CutPrefix(field.v, manifest.Beside)
		switch _, isRange := manifest.ParseRange(field.v); {
		case !field.ok():
		case d.depth > 0:
			d.checkElementField(field)
		case source.Format == manifest.Fixed && !isRange:
			d.fail(field.at, problemf(codePath, "%s is not a range of characters", quoted(field.v)).fixf("write the first and the last, counted from 1, as 11-18"))
		case !isBeside || !source.Format.Nests():
			d.checkFieldPaths(field)
		case source.Records == "" && !d.source.v.records.bad:
			d.fail(field.at, problemf(codePath, "../ reads beside the array of records, and the source names none").fixf("set source.records, or remove the ../"))
		case strings.HasPrefix(inside, manifest.Beside), strings.HasPrefix(inside+".", source.Records+"."), strings.HasPrefix(source.Records, inside+"."):
			d.fail(field.at, problemf(codePath, "%s is not beside the records", quoted(field.v)).fixf("write one ../ and then the path from the top of the document"))
		default:
			field.v = inside
			d.checkFieldPaths(field)
		}
	}
}

var bracketIndex = regexp.MustCompile(`\b\[([0-9]+|\*)\]`)

// checkFieldPaths refuses JSONPath, which would find no field and so read as NULL.
func (d *draft) checkFieldPaths(fields ...opt[string]) {
	if !d.table.Source.Format.Nests() {
		return
	}
	for _, field := range fields {
		dotted := bracketIndex.ReplaceAllString(strings.TrimPrefix(strings.TrimSuffix(field.v, "[*]"), "$."), ".$1")
		parts := strings.Split(dotted, ".")
		p := problemf(codePath, "%s is not a dotted path", quoted(field.v))
		switch {
		case !field.ok():
		case slices.Contains(parts, "") || slices.Contains(parts, "*") || dotted == "$":
			d.fail(field.at, p.fixf("name each key or index, as items.0.id; a whole array goes in a json column"))
		case dotted != field.v:
			d.fail(field.at, p.fixf("write %s", quoted(dotted)))
		}
	}
}

// checkFromPath refuses a name that no matching file can have in its path.
func (d *draft) checkFromPath(name opt[string]) {
	if !name.ok() || !d.source.v.path.ok() {
		return
	}
	source := d.table.Source
	captures := source.Captures()
	if slices.Contains(captures, name.v) || strings.Contains(source.Path, name.v+"=") {
		return
	}
	p := problemf(codePath, "source.path has neither {%s} nor %[1]s=", clipped(name.v))
	if near := nearest(name.v, captures); near != "" {
		d.fail(name.at, p.fixf("%s", didYouMean(near)))
		return
	}
	for part := range strings.SplitSeq(source.Glob(), "/") {
		if wild := strings.IndexAny(part, "*?[{"); wild >= 0 && strings.HasPrefix(name.v+"=", part[:wild]) {
			return
		}
	}
	d.fail(name.at, p.fixf(`mark the part of the path to read, as in "orders_{%s}.csv"`, asName(name.v)))
}
