package manifest

import (
	"path"
	"strconv"
	"strings"
	"unicode"
)

// Format is a file format.
type Format string

// The file formats.
const (
	CSV     Format = "csv"
	JSON    Format = "json"
	Parquet Format = "parquet"
	XLSX    Format = "xlsx"
	Avro    Format = "avro"
	Fixed   Format = "fixed"
)

// Formats lists them all.
var Formats = []Format{CSV, JSON, Parquet, XLSX, Avro, Fixed}

// FormatsByExtension has the extensions, without their dot, that show a format.
var FormatsByExtension = map[string]Format{
	"csv": CSV, "tsv": CSV, "psv": CSV,
	"json": JSON, "jsonl": JSON, "ndjson": JSON, "jsonlines": JSON,
	"parquet": Parquet, "pq": Parquet,
	"xlsx": XLSX, "xlsm": XLSX,
	"avro": Avro,
}

// Nests reports whether a field's name is a dotted path.
func (f Format) Nests() bool { return f == JSON || f.HasSchema() }

// HasSchema reports whether a file declares its fields and their types.
func (f Format) HasSchema() bool { return f == Parquet || f == Avro }

// StoresNumbers reports whether a value can be a number and not text, with nothing in raw to tell which.
func (f Format) StoresNumbers() bool { return f == XLSX || f.HasSchema() }

// IsGrid reports whether a file is rows of cells, in which a header is searched for.
func (f Format) IsGrid() bool { return f == CSV || f == XLSX }

// Fold gives the spelling by which a field is looked up. Only JSON and Avro keep their letter case.
func (f Format) Fold(name string) string {
	if f == JSON || f == Avro {
		return name
	}
	return strings.ToLower(strings.TrimSpace(name))
}

// Loose is the same for names that differ only in spaces, hyphens, underscores and letter case.
func Loose(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// Compression is how a file is packed. The zero value leaves that to its name.
type Compression string

// The compressions.
const (
	Gzip     Compression = "gzip"
	Zstd     Compression = "zstd"
	Bzip2    Compression = "bzip2"
	XZ       Compression = "xz"
	Zip      Compression = "zip"
	Unpacked Compression = "none"
)

// CompressionsByExtension has the extensions, without their dot, that show a compression.
var CompressionsByExtension = map[string]Compression{"gz": Gzip, "zst": Zstd, "bz2": Bzip2, "xz": XZ, "zip": Zip}

// Extensions gives the compression that a name shows, if any, and the extension before that, in lower case and without its dot.
func Extensions(name string) (extension string, packed Compression) {
	name = strings.ToLower(name)
	if packed = CompressionsByExtension[strings.TrimPrefix(path.Ext(name), ".")]; packed != "" {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return strings.TrimPrefix(path.Ext(name), "."), packed
}

// Layout is how records lie in a file. The zero value finds or defaults everything.
type Layout struct {
	// Delimiter is empty to let the header decide among , ; tab and |.
	Delimiter string `json:"delimiter,omitempty"`
	// Quote is one character, or NoQuote; empty means the double quote.
	Quote string `json:"quote,omitempty"`
	// NoHeader means that the fields come in the order of Source.Fields.
	NoHeader bool `json:"no_header,omitempty"`
	// SkipRows fixes the number of lines before the header; nil searches the first 20.
	SkipRows *int `json:"skip_rows,omitempty"`
	// Encoding is a WHATWG name; empty means UTF-8.
	Encoding string `json:"encoding,omitempty"`
	// Records is the dotted path to the records inside a JSON document.
	Records string `json:"records,omitempty"`

	Sheet             string      `json:"sheet,omitempty"`
	Compression       Compression `json:"compression,omitempty"`
	Escape            string      `json:"escape,omitempty"`
	Comment           string      `json:"comment,omitempty"`
	TrailingDelimiter bool        `json:"trailing_delimiter,omitempty"`
	SkipFooter        int         `json:"skip_footer,omitempty"`
	FooterStarts      string      `json:"footer_starts,omitempty"`
	PadShortRows      bool        `json:"pad_short_rows,omitempty"`
}

// NoQuote is the Layout.Quote of files in which no character quotes.
const NoQuote = "none"

// Range is a field of a fixed-width line: its first and last character, counted from 1.
type Range struct{ First, Last int }

// Length is its number of characters.
func (r Range) Length() int { return r.Last - r.First + 1 }

// ParseRange reads 11-18, or 11 for one character.
func ParseRange(name string) (Range, bool) {
	from, to, isRange := strings.Cut(name, "-")
	if !isRange {
		to = from
	}
	first, errFirst := strconv.ParseUint(strings.TrimSpace(from), 10, 24)
	last, errLast := strconv.ParseUint(strings.TrimSpace(to), 10, 24)
	return Range{int(first), int(last)}, errFirst == nil && errLast == nil && first >= 1 && first <= last
}

// WholeLine is the key under which raw's _extra holds a fixed-width line.
const WholeLine = "line"
