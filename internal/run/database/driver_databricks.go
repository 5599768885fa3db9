//go:build !nodatabricks

package database

import "github.com/onceload/onceload/internal/run/engine/databricks"

func init() {
	drivers["databricks"] = driver{open: byAddress(databricks.Open), base: "spark"}
}
