//go:build !nobigquery

package database

import (
	"context"
	"slices"

	"github.com/onceload/onceload/internal/run/engine"
	"github.com/onceload/onceload/internal/run/engine/bigquery"
)

func init() {
	drivers["bigquery"] = driver{open: func(_ context.Context, address string, options Options) (engine.Engine, error) {
		return bigquery.Open(address, slices.DeleteFunc(options.schemas(), func(name string) bool { return name == "" }))
	}}
}
