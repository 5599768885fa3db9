package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

var jobs = []job{
	{"One row into a wide table", "columns", 20, wide(map[string]string{
		"integer": "7", "timestamp": "2025-01-31 09:00:00", "string": "text", `"decimal(18,2)"`: "1.50", "boolean": "true", "date": "2025-01-31", "float": "0.5",
	})},
	{"One row into a table of booleans", "columns", 10, wide(map[string]string{"boolean": "true"})},
	{"Next partition of a keyed table", "partitions", 30, partitions("business_key: [day, id]\n", true)},
	{"Next partition of a table without a key", "partitions", 30, partitions("", true)},
	{"Nothing new with `partition_by`", "partitions", 70, partitions("", false)},
	{"Next full dump with history", "dumps", 30, dumps},
	{"One more version of a key with history", "versions", 5000, hotKey},
	{"One marker", "files listed", 500, marker},
	{"`unload` of a thirtieth of the files", "files", 2000, unloading},
}

var run = []string{"run"}

// smallFile is how many rows a partition or a dump has.
const smallFile = 1000

func repeated(n int, item func(i int) string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(item(i))
	}
	return text.String()
}

func day(n int) string { return firstDay.AddDate(0, 0, n).Format(time.DateOnly) }

// wide has columns of each type in turn, with a value for each.
func wide(values map[string]string) func(int) jobPlan {
	types := slices.Sorted(maps.Keys(values))
	return func(width int) jobPlan {
		row := func(id int) files {
			return files{fmt.Sprint(id, ".csv"): "id" + repeated(width, func(i int) string { return fmt.Sprint(",c", i) }) +
				fmt.Sprint("\n", id) + repeated(width, func(i int) string { return "," + values[types[i%len(types)]] }) + "\n"}
		}
		return jobPlan{
			spec: "source: {path: '*.csv'}\nbusiness_key: [id]\ncolumns:\n  - {name: id, type: integer}\n" +
				repeated(width, func(i int) string { return fmt.Sprintf("  - {name: c%d, type: %s}\n", i, types[i%len(types)]) }),
			before: row(0),
			round:  func(n int) (files, []string) { return row(1 + n), run },
			rows:   func(rounds int) int { return 1 + rounds },
		}
	}
}

const dayColumns = "source: {path: '{day}.csv'}\nwrite: overwrite\ncolumns: [{name: day, type: date, from_path: day}, {name: id, type: integer}, {name: v, type: integer}]\n"

// days has a file for each day, in which a hundredth of the values change.
func days(from, to int) files {
	all := files{}
	for n := from; n < to; n++ {
		all[day(n)+".csv"] = "id,v\n" + repeated(smallFile, func(id int) string { return fmt.Sprintf("%d,%d\n", id, (id+n)/100) })
	}
	return all
}

func partitions(key string, grows bool) func(int) jobPlan {
	step := 0
	if grows {
		step = 1
	}
	return func(size int) jobPlan {
		return jobPlan{
			spec:   dayColumns + "partition_by: [day]\n" + key,
			before: days(0, size),
			round:  func(n int) (files, []string) { return days(size+n, size+n+step), run },
			rows:   func(rounds int) int { return (size + step*rounds) * smallFile },
		}
	}
}

func dumps(size int) jobPlan {
	return jobPlan{
		spec:   dayColumns + "snapshot_at: day\nbusiness_key: [id]\nhistory: true\n",
		before: days(0, size),
		round:  func(n int) (files, []string) { return days(size+n, size+n+1), run },
		rows:   func(int) int { return smallFile },
	}
}

func hotKey(size int) jobPlan {
	versions := func(from, n int) files {
		return files{fmt.Sprintf("%09d.csv", from): "id,changed_at,v\n" + repeated(n, func(i int) string {
			return fmt.Sprintf("1,%s,%d\n", firstDay.Add(time.Duration(from+i)*time.Second).Format(time.DateTime), from+i)
		})}
	}
	return jobPlan{
		spec: "source: {path: '*.csv'}\ncolumns: [{name: id, type: integer}, {name: changed_at, type: timestamp}, {name: v, type: integer}]\n" +
			"business_key: [id]\norder_by: [changed_at]\nhistory: true\n",
		before: versions(0, size),
		round:  func(n int) (files, []string) { return versions(size+n, 1), run },
		rows:   func(int) int { return 1 },
	}
}

// marker loads all files first, so that only the counting of their marker is timed.
func marker(size int) jobPlan {
	const rounds = 3
	before := files{}
	for id := range size * rounds {
		before[fmt.Sprint("rows/", id, ".csv")] = fmt.Sprint("id\n", id, "\n")
	}
	return jobPlan{
		spec:   "source: {path: rows/*.csv, markers: markers/*.json}\ncolumns: [{name: id, type: integer}]\nbusiness_key: [id]\n",
		before: before,
		round: func(n int) (files, []string) {
			listed := repeated(size, func(i int) string {
				return fmt.Sprintf(`,{"table":"t","path":"rows/%d.csv","rows":1}`, n%rounds*size+i)
			})
			return files{fmt.Sprintf("markers/%03d.json", n): `{"kind":"snapshot","files":[` + listed[1:] + "]}"}, run
		},
		rows: func(int) int { return size },
	}
}

func unloading(size int) jobPlan {
	const folders = 30
	before := files{}
	for id := range size {
		before[fmt.Sprint(id%folders, "/", id, ".csv")] = fmt.Sprint("id\n", id, "\n")
	}
	return jobPlan{
		spec:   "source: {path: '*/*.csv'}\ncolumns: [{name: id, type: integer}]\nbusiness_key: [id]\n",
		before: before,
		round: func(n int) (files, []string) {
			return nil, []string{"unload", "t", "--files", fmt.Sprint(folders-1-n, "/*")}
		},
		rows: func(rounds int) int { return size - rounds*(size/folders) },
	}
}
