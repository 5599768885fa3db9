package landing

import (
	"context"
	"io"
)

// Ends opens a listed file to read a little of it, such as a Parquet footer. It fails unless the file is still as listed.
// Unlike a Content, it downloads only what is asked for.
func (s *Store) Ends(ctx context.Context, f File) (*Content, error) {
	c, err := s.Open(ctx, f)
	if err != nil {
		return nil, err
	}
	if d, isRemote := c.object.(*download); isRemote {
		d.ranged = true
	}
	return c, nil
}

func (d *download) readRange(p []byte, offset int64) (int, error) {
	part, err := d.bucket.get(d.body.ctx, d.body.key, offset, d.body.current.version)
	if err != nil {
		return 0, describeObjectError(err)
	}
	defer part.Close()
	if part.start != offset {
		return 0, errNoRanges
	}
	return io.ReadFull(part, p)
}
