package dialect

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/onceload/onceload/compiler/internal/table"
)

// BigQuery takes a name that is both a column's and an alias's for the whole row, and in a subquery Spark takes it for the column.
// So a user's name that the templates have as an alias is quoted, and the alias gives way in each statement that can see it.

// rowNames are the templates' aliases and common table expressions. None of them may also name one of the templates' columns.
const rowNames = `actions adopted aged b bad_records base built c checked compared continued counting d dated decided defined delivered
	doubts e eligible ended entries every_row f files first_had flags forms g group_rows grouped growth h hashed headers holders i ids
	implied j joined joining judged k l last_listing layers layouts listed listings loaded m marked matched members mended merged n
	needed numbered o outcomes outlasting outliving p parts pf pieces placed planned problems purged q r ranked raw_rows reach
	revisions runs s settled shown sides silent sizes slices snapshots sorted staged stored summed t tf timeline topped totals tried
	typed u v versions w walk weighed whole winners`

var (
	isRowName = words(rowNames)
	// rowToken is a raw or plain literal, a comment, a quoted name, or a path of names.
	rowToken = regexp.MustCompile(`r'[^']*'|'(?:[^'\\]|\\.)*'|--.*|` + "`[^`]*`" + `|[\w.@]+`)
)

// holdersOfRowNames lists the tables that have a column of each such name. A subquery sees that column even if it never names it.
func holdersOfRowNames(project table.Project) map[string][]string {
	holders, inputs := map[string][]string{}, project.Inputs()
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		for _, stored := range inputs[name].Spec.Stored() {
			for _, c := range stored.Columns {
				if isRowName[c.Name] {
					holders[c.Name] = append(holders[c.Name], name)
				}
			}
		}
	}
	return holders
}

// FinishesAlike reports whether Finish does the same to a statement in both projects.
func (d *Dialect) FinishesAlike(a, b table.Project) bool {
	return d.Finish == nil || maps.EqualFunc(holdersOfRowNames(a), holdersOfRowNames(b), slices.Equal)
}

func renameRows(project table.Project) func(string) string {
	holders := holdersOfRowNames(project)
	return func(statement string) string {
		if len(holders) == 0 && !strings.Contains(statement, "`") {
			return statement
		}
		mentions := func(text string) bool { return strings.Contains(statement, text) }
		return rowToken.ReplaceAllStringFunc(statement, func(token string) string {
			name, _, _ := strings.Cut(token, ".")
			if isRowName[name] && (mentions("`"+name+"`") || slices.ContainsFunc(holders[name], mentions)) {
				return "_" + name + "_rows" + token[len(name):]
			}
			return token
		})
	}
}
