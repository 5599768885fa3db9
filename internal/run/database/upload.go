package database

import (
	"context"
	"math"

	"github.com/onceload/onceload/internal/run/engine"
)

// Insert streams rows into a table.
func (s *Session) Insert(ctx context.Context, into engine.Destination, rows engine.Rows) error {
	if err := s.readyUploads(ctx); err != nil {
		return err
	}
	place := "writing to " + into.Table
	s.trace(place)
	return s.failed(ctx, place, "", s.Engine.Insert(ctx, s.conn, into, rows))
}

// Send is Insert, but leaves the table alone until its result is called. An engine that can takes the rows at once.
func (s *Session) Send(ctx context.Context, into engine.Destination, rows engine.Rows) (land func() error, err error) {
	uploader, ok := s.Engine.(engine.Uploader)
	if !ok {
		return func() error { return s.Insert(ctx, into, rows) }, nil
	}
	if err := s.readyUploads(ctx); err != nil {
		return nil, err
	}
	place := "writing to " + into.Table
	s.trace(place)
	copyRows, err := uploader.Upload(ctx, s.conn, into, rows)
	return func() error { return s.failed(ctx, place, "", copyRows(ctx)) }, s.failed(ctx, place, "", err)
}

// readyUploads also comes before each transaction, which may upload.
func (s *Session) readyUploads(ctx context.Context) error {
	uploader, ok := s.Engine.(engine.Uploader)
	if !ok || s.uploads {
		return nil
	}
	err := uploader.Ready(ctx, s.conn)
	s.uploads = err == nil
	return s.failed(ctx, "making a temporary stage", "", err)
}

// MostRowBytes is how much text a row of raw can have.
func (d *DB) MostRowBytes() int {
	if limited, ok := d.Engine.(engine.Limited); ok {
		return limited.MostRowBytes()
	}
	return math.MaxInt
}
