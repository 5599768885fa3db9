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
	{"A small batch with history", "rows", 30_000, smallBatch("history: true\n")},
	{"A small batch with soft deletes", "rows", 30_000, smallBatch("delete_when: {field: op, in: [d]}\ndeletes: soft\n")},
	{"A small batch of partial updates with history", "rows", 30_000, smallBatch("updates: partial\nhistory: true\n")},
	{"A small batch with a change log", "rows", 30_000, smallBatch("changes: true\n")},
	{"A small batch with `keep_raw: false`", "rows", 30_000, smallBatch("keep_raw: false\n")},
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

const versionedSpec = "source: {path: '*.csv'}\ncolumns: [{name: id, type: integer}, {name: changed_at, type: timestamp}, {name: v, type: integer}]\n" +
	"business_key: [id]\norder_by: [changed_at]\n"

func hotKey(size int) jobPlan {
	versions := func(from, n int) files {
		return files{fmt.Sprintf("%09d.csv", from): "id,changed_at,v\n" + repeated(n, func(i int) string {
			return fmt.Sprintf("1,%s,%d\n", firstDay.Add(time.Duration(from+i)*time.Second).Format(time.DateTime), from+i)
		})}
	}
	return jobPlan{
		spec:   versionedSpec + "history: true\n",
		before: versions(0, size),
		round:  func(n int) (files, []string) { return versions(size+n, 1), run },
		rows:   func(int) int { return 1 },
	}
}

// smallBatch updates a hundred keys, spread over an upsert that has these further lines.
func smallBatch(more string) func(int) jobPlan {
	const updates = 100
	versions := func(round, n, step int) files {
		return files{fmt.Sprint(round, ".csv"): "id,changed_at,v,op\n" + repeated(n, func(i int) string {
			return fmt.Sprintf("%d,%s,%d,u\n", i*step, day(round), round)
		})}
	}
	return func(size int) jobPlan {
		return jobPlan{
			spec:   versionedSpec + more,
			before: versions(0, size, 1),
			round:  func(n int) (files, []string) { return versions(1+n, updates, size/updates), run },
			rows:   func(int) int { return size },
		}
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
