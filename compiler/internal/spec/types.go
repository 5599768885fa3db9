package spec

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/onceload/onceload/compiler/internal/table"
)

const maxPrecision = 38

var (
	typeNames  = []string{"string", "integer", "decimal(18,2)", "float", "boolean", "date", "timestamp", "timestamptz", "time", "json", "binary"}
	columnType = scalar(textSchema(typeNames...), parseType)

	typeAliases = map[table.Kind][]string{
		table.String:      {"text", "str", "varchar", "nvarchar", "varchar2", "char", "nchar", "character", "character varying"},
		table.Integer:     {"int", "bigint", "smallint", "tinyint", "long", "int2", "int4", "int8", "int16", "int32", "int64"},
		table.Decimal:     {"numeric", "number", "dec"},
		table.Float:       {"double", "double precision", "real", "float4", "float8", "float32", "float64"},
		table.Boolean:     {"bool"},
		table.Date:        {},
		table.Timestamp:   {"datetime", "datetime2", "timestamp_ntz", "timestampntz", "timestamp without time zone"},
		table.TimestampTZ: {"timestamp_tz", "timestamp_ltz", "timestampltz", "datetimeoffset", "timestamp with time zone", "timestamp with local time zone"},
		table.JSON:        {"jsonb", "variant"},
		table.Time:        {"time without time zone"},
		table.Binary:      {"bytea", "blob", "bytes", "varbinary"},
	}
	kindsByName = func() map[string]table.Kind {
		kinds := map[string]table.Kind{}
		for kind, aliases := range typeAliases {
			for _, name := range append(aliases, string(kind)) {
				kinds[name] = kind
			}
		}
		return kinds
	}()
	// standIns are the nearest types to those that onceload lacks.
	standIns = map[string]string{
		"uuid": "string", "interval": "string", "enum": "string",
		"money": "decimal(18,2)", "currency": "decimal(18,2)", "serial": "integer", "bit": "boolean",
		"array": "json", "list": "json", "object": "json", "struct": "json", "map": "json",
	}

	typeParameters = regexp.MustCompile(`\(\s*([0-9]{1,9}|max)\s*(?:,\s*([0-9]{1,9})\s*)?\)`)
)

func parseType(text string) (table.Type, *problem) {
	name := strings.ToLower(text)
	if kind, ok := kindsByName[name]; ok && kind != table.Decimal {
		return table.Type{Kind: kind}, nil
	}
	parameters := typeParameters.FindStringSubmatch(name)
	if parameters != nil {
		name = strings.Replace(name, parameters[0], " ", 1)
	}
	name = strings.Join(strings.Fields(name), " ")
	kind, known := kindsByName[name]
	switch {
	case known && kind == table.Decimal:
		return decimalType(name, parameters)
	case known && (parameters == nil || parameters[2] == ""):
		return table.Type{Kind: kind}, nil
	case known:
		return table.Type{}, problemf(codeType, "%s has no precision and scale", name).fixf("write %s, or decimal%s for exact numbers", kind, parameters[0])
	}
	return table.Type{}, problemf(codeType, "unknown type %s", quoted(text)).fixf("%s", typeFix(name))
}

func decimalType(name string, parameters []string) (table.Type, *problem) {
	const fix = `write it as "decimal(18,2)", for 18 digits with 2 after the point; or use integer or float`
	if parameters == nil {
		return table.Type{}, problemf(codeType, "%s needs a precision and a scale, since engines assume different ones", name).fixf(fix)
	}
	precision, err := strconv.Atoi(parameters[1])
	scale, _ := strconv.Atoi(cmp.Or(parameters[2], "0")) // nine digits always fit
	if err != nil || precision < 1 || precision > maxPrecision || scale > precision {
		return table.Type{}, problemf(codeType, "a decimal has 1 to %d digits, and its scale is at most that many", maxPrecision).fixf(fix)
	}
	return table.Type{Kind: table.Decimal, Precision: precision, Scale: scale}, nil
}

func typeFix(name string) string {
	if standIn, ok := standIns[name]; ok {
		return "use " + standIn
	}
	if strings.HasSuffix(name, " not null") {
		return "give the type alone, and add required: true"
	}
	switch kind := kindsByName[nearest(name, slices.Sorted(maps.Keys(kindsByName)))]; kind {
	case "":
		return "use one of: " + listed(typeNames)
	case table.Decimal:
		return didYouMean("decimal(18,2)")
	default:
		return didYouMean(string(kind))
	}
}
