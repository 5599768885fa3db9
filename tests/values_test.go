package tests

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/onceload/onceload/tests/internal/harness"
	"github.com/onceload/onceload/tests/internal/model"
	"github.com/onceload/onceload/tests/internal/reading"
)

var (
	valuesDrawn = flag.Int("values.drawn", 60, "the number of random spellings for each column of TestValues")
	valuesSeed  = flag.Uint64("values.seed", 1, "the seed of TestValues")
)

// valueTable loads one file, in which each row fills one column.
type valueTable struct {
	source  reading.Source
	columns []reading.Column
}

func typed(types ...string) (columns []reading.Column) {
	for _, name := range types {
		name, round := strings.CutSuffix(name, " round")
		columns = append(columns, reading.Column{Type: name, Round: round})
	}
	return columns
}

func formatted(name string, lists ...string) (columns []reading.Column) {
	for _, formats := range lists {
		columns = append(columns, reading.Column{Type: name, Formats: strings.Split(formats, "|")})
	}
	return columns
}

func valueTables() map[string]valueTable {
	marked := typed("integer", "decimal(12,3)", "decimal(9,1) round", "float")
	zoned := append(typed("timestamptz"), formatted("timestamptz", "%d.%m.%Y %H:%M|epoch_s")...)
	return map[string]valueTable{
		"plain":        {columns: typed("string", "boolean", "json", "integer", "float", "date", "timestamp", "timestamptz")},
		"null-if":      {reading.Source{NullIf: []string{"NA", "-", "0"}}, typed("string", "boolean", "json", "integer", "date")},
		"decimals":     {columns: typed("decimal(5,2)", "decimal(1,0)", "decimal(3,3)", "decimal(18,4)", "decimal(38,0)", "decimal(38,9)", "decimal(38,38)")},
		"rounding":     {columns: typed("decimal(5,2) round", "decimal(2,0) round", "decimal(18,4) round", "decimal(38,0) round", "decimal(38,9) round", "decimal(38,38) round")},
		"english":      {reading.Source{Thousands: ","}, marked},
		"german":       {reading.Source{Decimal: ",", Thousands: "."}, marked},
		"french":       {reading.Source{Decimal: ",", Thousands: " "}, marked[:2]},
		"comma":        {reading.Source{Decimal: ","}, marked[:2]},
		"date-formats": {columns: formatted("date", "%d/%m/%Y|%m/%d/%Y", "%d.%m.%y", "%Y%m%d", "%d %b %Y|%B %d, %Y", "%Y-%m", "epoch_days", "epoch_ms")},
		"time-formats": {columns: formatted("timestamp", "%m/%d/%Y %I:%M %p", "%Y%m%d%H%M%S", "%d/%b/%Y:%H:%M:%S.%f %z", "(%Y) %m%% [%d]", "epoch_s", "epoch_ms", "epoch_us", "epoch_days")},
		"berlin":       {reading.Source{Timezone: "Europe/Berlin"}, append(typed("timestamp"), zoned...)},
		"sao-paulo":    {reading.Source{Timezone: "America/Sao_Paulo"}, zoned},
		"lord-howe":    {reading.Source{Timezone: "Australia/Lord_Howe"}, zoned[:1]},
		"apia":         {reading.Source{Timezone: "Pacific/Apia"}, zoned[:1]},
	}
}

// Each engine must read every spelling as the reference does, so they agree too, and no spelling may fail the load.
func TestValues(t *testing.T) {
	t.Parallel()
	for name, table := range valueTables() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			harness.EachEngine(t, table.check)
		})
	}
}

// A planner may work out a cast of a constant before its guard. PostgreSQL 18 takes a function's arguments for constants.
func TestGuardsHoldForConstants(t *testing.T) {
	t.Parallel()
	p := harness.NewProject(t, harness.Postgres)
	columns := typed("integer", "decimal(9,2)", "date", "timestamp", "float")
	for i := range columns {
		columns[i].Name = fmt.Sprint("c", i)
	}
	p.Write("specs/t.yaml", valueTable{columns: columns}.spec(t))
	p.Call("generate")
	p.Call("migrate")
	p.MustSay(p.Call("query", `SELECT concat_ws('|', onceload_to_integer('1e6'), onceload_to_integer('\x'), onceload_to_decimal('n.a', 9, 2),
		onceload_to_date('2025-02-30'), onceload_to_timestamp('soon'), onceload_to_float('x'), onceload_to_decimal('1.50', 9, 2))`), "1000000|1.50")
}

// beyondJSON matches what an engine keeps otherwise, as its page says: long numbers and deep nesting.
var beyondJSON = map[string]*regexp.Regexp{
	"snowflake": regexp.MustCompile(`\d{39}|(\[|\{"a":){100}`),
	"redshift":  regexp.MustCompile(`(\[1?|\{"a":){100}`),
}

// probe is one spelling in one column.
type probe struct {
	column   int
	spelling string
}

func (v valueTable) check(t *testing.T, engine harness.Engine) {
	if v.source.NullIf == nil {
		v.source.NullIf = []string{""}
	}
	v.columns = slices.DeleteFunc(slices.Clone(v.columns), func(c reading.Column) bool {
		// These are compile errors there.
		return (engine.Name == "snowflake" || engine.Name == "redshift") && c.Type == "decimal(38,38)" ||
			engine.Name == "redshift" && c.Round && strings.HasPrefix(c.Type, "decimal(38")
	})
	random := rand.New(rand.NewPCG(*valuesSeed, 0))
	var names []string
	var probes []probe
	for i := range v.columns {
		v.columns[i].Name = fmt.Sprint("c", i)
		names = append(names, v.columns[i].Name)
		for _, spelling := range v.columns[i].Spellings(v.source, random, *valuesDrawn) {
			if beyond := beyondJSON[engine.Name]; beyond == nil || v.columns[i].Type != "json" || !beyond.MatchString(spelling) {
				probes = append(probes, probe{i, spelling})
			}
		}
	}

	p := harness.NewProject(t, engine)
	p.Write("specs/t.yaml", v.spec(t))
	p.Write("landing/t.csv", probeFile(names, probes))
	p.Call("generate")
	if counts := p.Summary(p.Call("run", "--json"))["t"]; counts.Rows != len(probes) || counts.Inserted+counts.Rejected != len(probes) {
		t.Fatalf("%d spellings gave %+v", len(probes), counts)
	}
	stored := map[string]harness.Row{}
	for _, row := range p.Rows("t", append([]string{"id", "_checksum"}, names...)...) {
		stored[row[0]] = row
	}
	for id, probe := range probes {
		column := v.columns[probe.column]
		if got, want := v.found(probe, stored[strconv.Itoa(id)]); got != want {
			t.Errorf("%s %q: %.80q gives %.120s, want %.120s", column.Type, column.Formats, probe.spelling, got, want)
		}
	}
}

// found describes what became of a probe and what should have. The row is nil if it was quarantined.
func (v valueTable) found(p probe, row harness.Row) (got, want string) {
	column := v.columns[p.column]
	got, want = "a reject", "a reject"
	if row != nil {
		got = harness.Row{column.Canonical(row[2+p.column])}.String()
	}
	value, ok := column.Read(v.source, p.spelling)
	if ok {
		want = harness.Row{value.Text}.String()
	}
	if got != want || !ok || value.Encoded == "" {
		return got, want
	}
	return "the checksum " + row[1], "the checksum " + model.Checksum(map[string]string{column.Name: value.Encoded})
}

func (v valueTable) spec(t *testing.T) string {
	source, err := json.Marshal(v.source)
	harness.Must(t, err)
	columns, err := json.Marshal(append([]reading.Column{{Name: "id", Type: "integer"}}, v.columns...))
	harness.Must(t, err)
	return fmt.Sprintf("table: t\nbusiness_key: id\nmax_rejects: 100%%\nsource: {\"path\": \"t.csv\", %s\ncolumns: %s\n", source[1:], columns)
}

// probeFile pads the ids, so that null_if does not take the first for NULL.
func probeFile(names []string, probes []probe) string {
	var file strings.Builder
	file.WriteString("id," + strings.Join(names, ",") + "\n")
	for id, p := range probes {
		fields := make([]string, len(names))
		fields[p.column] = `"` + strings.ReplaceAll(p.spelling, `"`, `""`) + `"`
		fmt.Fprintf(&file, "0%d,%s\n", id, strings.Join(fields, ","))
	}
	return file.String()
}
