//go:build !nospark

package database

import "github.com/onceload/onceload/internal/run/engine/spark"

func init() {
	drivers["spark"] = driver{open: byAddress(spark.Open)}
}
