package harness

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Null stands for NULL in a Row. No stored text can equal it.
const Null = "\x00"

// Row holds values as the engine casts them to text.
type Row []string

func (r Row) String() string {
	cells := make([]string, len(r))
	for i, cell := range r {
		if cells[i] = strconv.Quote(cell); cell == Null {
			cells[i] = "NULL"
		}
	}
	return strings.Join(cells, ", ")
}

// Selection names some columns of a table or view, which may be given as schema.table.
type Selection struct {
	Table   string
	Columns []string
}

// Rows reads all rows of a table, in no particular order.
func (p *Project) Rows(table string, columns ...string) []Row {
	p.t.Helper()
	return p.Select(Selection{Table: table, Columns: columns})[0]
}

// sparkText prints a time as the other engines do: with its offset, and with BC for the year 0.
const sparkText = `CASE WHEN startswith(typeof(%[1]s), 'timestamp')
	THEN regexp_replace(TRIM(LEADING '+' FROM CAST(%[1]s AS STRING)) || IF(typeof(%[1]s) = 'timestamp', '+00', ''), '^0000(.*)', '0001$1 BC')
	ELSE CAST(%[1]s AS STRING) END`

// Select reads the rows of each selection with a single command, since starting one costs more than the query.
func (p *Project) Select(selections ...Selection) [][]Row {
	p.t.Helper()
	width := 0
	for _, s := range selections {
		width = max(width, len(s.Columns))
	}
	quote, text := `"`, "CAST(%s AS VARCHAR)"
	if p.Engine.Name == Spark.Name {
		quote, text = "`", sparkText
	}
	queries := make([]string, len(selections))
	for i, s := range selections {
		queries[i] = fmt.Sprintf("SELECT '%d' AS %s", i, quote+"part"+quote)
		for c := range width {
			value := "NULL"
			if c < len(s.Columns) {
				value = quote + s.Columns[c] + quote
			}
			queries[i] += ", " + fmt.Sprintf(text, value) + " AS " + quote + strconv.Itoa(c) + quote
		}
		queries[i] += " FROM " + quote + strings.ReplaceAll(s.Table, ".", quote+"."+quote) + quote
	}
	var records []map[string]*string
	Must(p.t, json.Unmarshal([]byte(p.Call("query", "--json", strings.Join(queries, " UNION ALL ")).Stdout), &records))

	rows := make([][]Row, len(selections))
	for _, record := range records {
		i, err := strconv.Atoi(*record["part"])
		Must(p.t, err)
		row := slices.Repeat(Row{Null}, len(selections[i].Columns))
		for c := range row {
			if value := record[strconv.Itoa(c)]; value != nil {
				row[c] = *value
			}
		}
		rows[i] = append(rows[i], row)
	}
	return rows
}

// Diff describes how two bags of rows differ. It is empty if they are equal.
func Diff(want, got []Row) string {
	return Lacking("missing", got, want) + Lacking("unexpected", want, got)
}

// Lacking lists, each after the label, the rows that a bag has fewer times than they are needed.
func Lacking(label string, bag, needed []Row) string {
	short := map[string]int{}
	for _, row := range needed {
		short[row.String()]++
	}
	for _, row := range bag {
		short[row.String()]--
	}
	maps.DeleteFunc(short, func(_ string, n int) bool { return n <= 0 })

	const most = 40
	var text strings.Builder
	for i, row := range slices.Sorted(maps.Keys(short)) {
		if i == most {
			fmt.Fprintf(&text, "  and %d more\n", len(short)-most)
			break
		}
		fmt.Fprintf(&text, "  %s %d of: %s\n", label, short[row], row)
	}
	return text.String()
}
