package render

import (
	"slices"
	"strings"

	"github.com/onceload/onceload/compiler/internal/table"
	"github.com/onceload/onceload/internal/plan/layout"
	"github.com/onceload/onceload/internal/plan/manifest"
)

// Column is a declared column as the templates see it.
type Column struct {
	layout.Memo
	m        *model
	Spec     table.Column
	Name     string
	Type     table.Type
	Required bool
	// Fields lists the raw columns that it reads.
	Fields []string
}

// Columns is a list of columns.
type Columns []*Column

// Names lists the quoted names.
func (columns Columns) Names() []string {
	return mapped(columns, func(c *Column) string { return c.Name })
}

func (columns Columns) without(unwanted func(*Column) bool) Columns {
	return slices.DeleteFunc(slices.Clone(columns), unwanted)
}

func (m *model) newColumn(spec table.Column) *Column {
	c := &Column{m: m, Spec: spec, Name: m.r.dialect.Quote(spec.Name), Type: spec.Type, Required: spec.Required}
	if spec.Name != table.LoadID {
		for _, id := range m.FieldsOf(spec) {
			c.Fields = append(c.Fields, m.field(id).Name)
		}
	}
	return c
}

// Stored is the column's name in the target.
func (c *Column) Stored() string {
	if c.Name == table.LoadID {
		return c.m.lineage.LoadID
	}
	return c.Name
}

// Collation follows the column's values wherever they are put in order.
func (c *Column) Collation() string {
	if c.Type.Kind == table.String {
		return c.m.r.dialect.Bytewise
	}
	return ""
}

// Exact follows the column's values wherever they are compared.
func (c *Column) Exact() string { return c.m.r.exact(c.Type) }

// Of is the column of some alias, as something to compare.
func (c *Column) Of(alias string) string { return alias + "." + c.Name + c.Exact() }

// Sorted is the column as something to order by.
func (c *Column) Sorted() string { return c.Name + c.Collation() }

// FromPath reports whether the value comes from the file's path.
func (c *Column) FromPath() bool { return c.Spec.FromPath != "" }

// PathAlias names that value where it is worked out, once a file.
func (c *Column) PathAlias() string { return c.companion("_in_path") }

// Patterns lists the ways to find that value.
func (c *Column) Patterns() []table.PathPattern { return c.m.Source.PathPatterns(c.Spec.FromPath) }

// Recorded finds that value among those that the ledger has recorded.
func (c *Column) Recorded() string { return c.Spec.RecordedPattern() }

// Parsed reports whether the delivered text can fail to be a value.
func (c *Column) Parsed() bool {
	return c.Type.Kind != table.String && c.Spec.Value == nil && !c.Spec.Computed()
}

// Delivered names the text that the value was read from.
func (c *Column) Delivered() string {
	if !c.Parsed() && !c.Mended() {
		return c.Name
	}
	return c.companion("_text")
}

// Written names that text before the steps of clean, as a user would find it in the file.
func (c *Column) Written() string {
	if len(c.Spec.Clean) == 0 || c.FromPath() || !c.Parsed() && !c.MayBeRounded() {
		return c.Delivered()
	}
	return c.companion("_written")
}

// Uncleaned is the column without the steps of clean.
func (c *Column) Uncleaned() *Column {
	plain := *c
	plain.Memo, plain.Spec.Clean = layout.Memo{}, nil
	return &plain
}

// Mended reports whether the column can hold something other than what was read.
func (c *Column) Mended() bool { return c.Spec.Default != nil && !c.Fillable() || c.Spec.Blanks }

// Read names the value as it was read, which the rules are about.
func (c *Column) Read() string {
	switch {
	case !c.Mended():
		return c.Name
	case c.Parsed():
		return c.companion("_read")
	}
	return c.Delivered()
}

// Default is the value that takes the place of NULL, if there is one.
func (c *Column) Default() (string, error) {
	if c.Spec.Default == nil {
		return "", nil
	}
	return c.literal(*c.Spec.Default)
}

// Spelled names that text in the standard spelling, in which a path's is recorded.
func (c *Column) Spelled() string {
	if !c.Respelled() || c.FromPath() {
		return c.Delivered()
	}
	return c.companion("_standard")
}

func (c *Column) companion(suffix string) string {
	name := c.Spec.Name + suffix
	if _, taken := c.m.Column(name); taken || len(name) > table.MaxName {
		return table.Distinct(name, c.Spec.Name+suffix)
	}
	return name
}

// Cleaning is a piece of text on its way to a column.
type Cleaning struct {
	Text    string
	Steps   []table.CleanStep
	Trimmed bool
	NullIf  []string
}

// Cleaning takes text through the column's steps and its spellings of NULL.
func (c *Column) Cleaning(text string) Cleaning {
	cleaning := Cleaning{Text: text, Steps: c.Spec.Clean, Trimmed: c.Parsed()}
	for _, spelling := range c.m.NullSpellings(c.Spec) {
		if cleaning.Trimmed {
			spelling = strings.Trim(spelling, " ")
		}
		cleaning.NullIf = append(cleaning.NullIf, c.m.r.dialect.Literal(spelling))
	}
	return cleaning
}

// Exact follows the text and each of NullIf, unless spaces cannot end them.
func (c Cleaning) Exact(suffix string) string {
	if c.Trimmed {
		return ""
	}
	return suffix
}

// WithoutSteps is for text that is only part of a value, or has been through them.
func (c Cleaning) WithoutSteps() Cleaning {
	c.Steps = nil
	return c
}

// Cleans reports whether the column has steps or spellings of NULL of its own.
func (c *Column) Cleans() bool { return len(c.Spec.Clean) > 0 || c.Spec.NullIf != nil }

// Encoded reports whether a path has the value percent-encoded.
func (c *Column) Encoded() bool { return c.m.Source.IsEncoded(c.Spec.FromPath) }

// Reading is a piece of text and how to read it as a column's type.
type Reading struct {
	Text  string
	Type  table.Type
	Round bool
	Zone  string
	// Encoding, Number and Formats are the source's own spellings, if it has any.
	Encoding      string
	Number        *NumberSpelling
	Formats       []table.TimeFormat
	FirstYear     int
	TakesStandard bool
	DecimalComma  bool
}

// Finer is the decimal with one more place.
func (r Reading) Finer() table.Type {
	return table.Type{Kind: table.Decimal, Precision: r.Type.Precision + 1, Scale: r.Type.Scale + 1}
}

// In narrows the reading to one of its formats.
func (r Reading) In(format table.TimeFormat) Reading {
	r.Formats = []table.TimeFormat{format}
	return r
}

// WithoutRecord is for text that a table holds, of which it is no longer known whether it was quoted.
func (r Reading) WithoutRecord() Reading {
	if n := r.Number; n != nil && n.Paths != nil {
		r.Number = &NumberSpelling{Pattern: n.Pattern, Thousands: n.Thousands, Decimal: n.Decimal, MayBeStored: true}
	}
	return r
}

// NumberSpelling is a source's way of writing numbers.
type NumberSpelling struct {
	Pattern, Thousands, Decimal string
	// A file can also store a number, whose mark is a point. In JSON it is one that stands bare at one of Paths.
	MayBeStored bool
	Paths       []string
}

func (c *Column) numberSpelling() *NumberSpelling {
	source := c.m.Source
	if !c.Type.IsNumber() || source.Decimal == "." && source.Thousands == "" || len(c.Fields) == 0 || len(c.Spec.Formats) > 0 {
		return nil
	}
	spelling := &NumberSpelling{Pattern: source.NumberPattern(), Thousands: source.Thousands, Decimal: source.Decimal}
	isBeside := func(path string) bool { return strings.HasPrefix(path, manifest.Beside) || path == table.Itself }
	switch {
	case source.Decimal == ".":
	case source.Format.StoresNumbers(), source.Format == manifest.JSON && slices.ContainsFunc(c.Paths(), isBeside):
		spelling.MayBeStored = true
	case source.Format == manifest.JSON:
		spelling.Paths = c.Paths()
	}
	return spelling
}

// Standard reads text that is in the standard spelling.
func (c *Column) Standard(text string) Reading { return Reading{Text: text, Type: c.Type, Zone: "UTC"} }

// Reading reads text that is spelled as the source spells it.
func (c *Column) Reading(text string) Reading {
	source := c.m.Source
	reading := Reading{Text: text, Type: c.Type, Round: c.Spec.Round, Zone: source.Timezone, FirstYear: c.Spec.FirstYear, TakesStandard: true}
	if len(c.Spec.Formats) > 0 && !c.Type.TakesTimeFormats() {
		reading.Encoding, reading.TakesStandard = c.Spec.Formats[0], false
		return reading
	}
	reading.Number, reading.DecimalComma = c.numberSpelling(), source.Decimal == ","
	for _, format := range c.Spec.Formats {
		parsed, _ := table.ParseTimeFormat(format) // the spec's validation has reported any error
		reading.Formats = append(reading.Formats, parsed)
		reading.TakesStandard = reading.TakesStandard && !parsed.DayBeforeMonth
	}
	return reading
}

// Respelled reports whether the source has its own spelling for the column's values.
func (c *Column) Respelled() bool {
	reading := c.Reading("")
	return c.Parsed() && (reading.Number != nil || len(c.Spec.Formats) > 0)
}

// Constant is the column's fixed value, if it has one.
func (c *Column) Constant() (string, error) {
	if c.Spec.Value == nil {
		return "", nil
	}
	return c.literal(*c.Spec.Value)
}

func (c *Column) literal(value string) (string, error) {
	if c.Type.Kind == table.Integer || c.Type.Kind == table.Boolean {
		return strings.ToUpper(value), nil
	}
	return c.m.r.set.Include("parse", c.Standard(c.m.r.dialect.Literal(value)))
}

func (r *Renderer) literals(values []string) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = r.dialect.Literal(value)
	}
	return strings.Join(quoted, ", ")
}
