package dialect

import (
	"regexp"
	"strings"
)

// BigQuery takes a name that is both a column's and an alias's for the whole row. So a user's name that the templates
// have as an alias is quoted, and the alias gives way in each statement that holds it.

// rowNames are the templates' aliases and common table expressions.
const rowNames = `actions adopted aged b bad_records base built c checked compared continued counted counting d dated decided defined delivered
	doubts e ended entries every_row f files first_had flags forms g group_rows grouped growth h hashed headers holders i ids
	implied j joined joining judged k l last_listing layers layouts listed listings loaded m marked matched members mended merged n
	needed numbered o outcomes outliving p parts pf pieces placed planned problems purged q r ranked raw_rows reach replaced
	revisions runs s settled shown sides silent sizes slices snapshots sorted staged stored summed t tf timeline topped totals tried
	typed u v versions w walk weighed whole winners`

var (
	isRowName = words(rowNames)
	// rowToken is a literal, a comment, a quoted name, or a path of names.
	rowToken = regexp.MustCompile(`'(?:[^'\\]|\\.)*'|--.*|` + "`[^`]*`" + `|[\w.@]+`)
)

func renameRows(statement string) string {
	if !strings.Contains(statement, "`") {
		return statement
	}
	return rowToken.ReplaceAllStringFunc(statement, func(token string) string {
		name, _, _ := strings.Cut(token, ".")
		if isRowName[name] && strings.Contains(statement, "`"+name+"`") {
			return "_" + name + "_rows" + token[len(name):]
		}
		return token
	})
}
