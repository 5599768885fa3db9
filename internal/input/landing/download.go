package landing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
)

// download is one open object.
type download struct {
	bucket *bucket
	listed File
	body   *transfer
	// source is body, or once ReadAt has been called the copy of it in spool.
	source io.Reader
	spool  *os.File
	// ranged has ReadAt ask the store each time.
	ranged bool
}

func (b *bucket) open(ctx context.Context, f File) (object, error) {
	key := b.prefix + f.Path
	first, err := b.get(ctx, key, 0, "")
	if err != nil {
		return nil, describeObjectError(err)
	}
	// S3's ETag follows the content, so confirm alone would miss a change that was undone again.
	if f.differs(first.length, cmp.Or(bareETag(first.etag), f.stamp)) {
		_ = first.Close()
		return nil, errChanged
	}
	body := &transfer{ctx: ctx, service: b.service, key: key, size: f.Size, current: first}
	return &download{bucket: b, listed: f, body: body, source: body}, nil
}

func (d *download) Read(p []byte) (int, error) { return d.source.Read(p) }

func (d *download) contentEncoding() string { return d.body.current.encoding }

func (d *download) ReadAt(p []byte, offset int64) (int, error) {
	if d.ranged {
		return d.readRange(p, offset)
	}
	if d.spool == nil {
		if err := d.startSpool(); err != nil {
			return 0, err
		}
	}
	return d.spool.ReadAt(p, offset)
}

func (d *download) startSpool() error {
	spool, err := os.CreateTemp("", "onceload-*")
	if err != nil {
		return describeObjectError(err)
	}
	_ = os.Remove(spool.Name()) // Now, so that a killed run leaves nothing behind.
	size, err := io.Copy(spool, d)
	if err == nil && size != d.listed.Size {
		err = errors.New("cannot download the object: it came short; run again")
	}
	if err != nil {
		_ = spool.Close()
		return err
	}
	d.spool, d.source = spool, io.NewSectionReader(spool, 0, size)
	return nil
}

func (d *download) confirm(ctx context.Context, _ string) error {
	now, err := d.bucket.stat(ctx, d.body.key)
	if err != nil {
		return describeObjectError(err)
	}
	if d.listed.differs(now.size, bareETag(now.etag)) {
		return errChanged
	}
	return nil
}

func (d *download) Close() error {
	if d.spool != nil {
		_ = d.spool.Close()
	}
	return d.body.current.Close()
}

// explainStatus gives the statuses that mean the same at every service.
func explainStatus(status int, err error) error {
	switch status {
	case http.StatusNotFound:
		return errVanished
	case http.StatusPreconditionFailed:
		return errChanged
	default:
		return err
	}
}

func describeObjectError(err error) error {
	if errors.Is(err, errVanished) || errors.Is(err, errChanged) {
		return err
	}
	return fmt.Errorf("cannot download the object: %w", redactedError{err})
}
