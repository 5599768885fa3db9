package landing

import (
	"context"
	"fmt"
	"io"
	"os"
)

// Inbox is a table that holds files. Their Fingerprint is the SHA-256 of their content.
type Inbox interface {
	// List visits the newest content of each path that starts with the prefix.
	List(ctx context.Context, prefix string, visit func(File)) error
	Fetch(ctx context.Context, f File, to io.Writer) error
	io.Closer
}

// OpenInbox takes a table for the landing place.
func OpenInbox(table Inbox) *Store { return &Store{inbox{table}} }

type inbox struct{ table Inbox }

func (i inbox) Close() error { return i.table.Close() }

func (i inbox) list(ctx context.Context, sel *selection) (files []File, err error) {
	err = i.table.List(ctx, sel.prefix(), func(f File) {
		if sel.wants(f.Path) {
			files = append(files, f)
		}
	})
	if err != nil {
		return nil, fmt.Errorf("cannot list the inbox: %w; pipe.sql makes it", err)
	}
	return files, nil
}

func (i inbox) open(ctx context.Context, f File) (object, error) {
	spool, err := os.CreateTemp("", "onceload-*")
	if err != nil {
		return nil, describeFileError(err)
	}
	_ = os.Remove(spool.Name()) // Now, so that a killed run leaves nothing behind.
	if err = i.table.Fetch(ctx, f, spool); err == nil {
		_, err = spool.Seek(0, io.SeekStart)
	}
	if err != nil {
		_ = spool.Close()
		return nil, describeFileError(err)
	}
	return fetched{spool, f.Fingerprint}, nil
}

type fetched struct {
	*os.File
	hash string
}

func (f fetched) confirm(_ context.Context, hash string) error {
	if hash != f.hash {
		return errChanged
	}
	return nil
}
