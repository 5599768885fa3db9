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
		datasets := slices.DeleteFunc(options.schemas(), func(name string) bool { return name == "" })
		return bigquery.Open(address, bigquery.Datasets{Names: datasets, Scratch: options.Scratch})
	}}
}
