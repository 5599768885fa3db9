package main

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

//go:embed peers/dlt_nested.py
var dltLoad string

// dltTotal counts the rows with an amount, as the children's total does. dltUpdated counts the items that the last batch wrote.
const (
	dltTotal   = "SELECT (SELECT COUNT(amount) FROM shop.orders) + COUNT(amount) FROM shop.orders__items"
	dltUpdated = "SELECT COUNT(*) FROM shop.orders__items WHERE sku = 'b' AND amount = %d"
)

// nextBatchesWithDlt gives dlt the files of nextBatches. It times the whole process, as for onceload, and the pipeline within it.
func (b *bench) nextBatchesWithDlt(ctx context.Context, kind feedKind, rows, batch int) (process, pipeline sample, err error) {
	folder, err := os.MkdirTemp(b.folder, "dlt-")
	if err != nil {
		return nil, nil, err
	}
	if err := b.writeBatches(folder, kind, rows, batch); err != nil {
		return nil, nil, err
	}
	err = b.inWarehouse(ctx, "duckdb", func(w *warehouse) error {
		for seq := 1; seq <= 1+b.repeats; seq++ {
			var out, said bytes.Buffer
			load := exec.CommandContext(ctx, b.dlt, "-c", dltLoad, w.source, filepath.Join(folder, fmt.Sprint(seq, ".json")))
			load.Env, load.Stdout, load.Stderr = append(os.Environ(), "DLT_DATA_DIR="+folder), &out, &said
			if err := process.time(load.Run); err != nil {
				return fmt.Errorf("%w; make bench installs dlt\n%s", err, &said)
			}
			took, err := time.ParseDuration(strings.TrimSpace(out.String()) + "s")
			if err != nil {
				return err
			}
			pipeline = append(pipeline, took)
		}
		return errors.Join(w.checkTotal(ctx, dltTotal, rows-rows%kind.rows), w.checkTotal(ctx, fmt.Sprintf(dltUpdated, 1+b.repeats), batch/kind.rows))
	})
	if err != nil {
		return nil, nil, err
	}
	return process[1:], pipeline[1:], nil
}
