//go:build !nosnowflake

package database

import (
	"context"

	"github.com/onceload/onceload/internal/run/engine"
	"github.com/onceload/onceload/internal/run/engine/snowflake"
)

func init() {
	drivers["snowflake"] = driver{open: func(_ context.Context, address string, options Options) (engine.Engine, error) {
		return snowflake.Open(address, options.Patience)
	}}
}
