package runner

import (
	"context"
	"encoding/hex"
	"io"
	"sync"

	"github.com/onceload/onceload/internal/input/landing"
	"github.com/onceload/onceload/internal/run/database"
)

// inbox is the table of files that Auto Loader fills. It has a session of its own, since it is read while rows are written.
type inbox struct {
	sync.Mutex
	session *database.Session
}

func (i *inbox) List(ctx context.Context, prefix string, visit func(landing.File)) error {
	i.Lock()
	defer i.Unlock()
	return i.session.Each(ctx, database.Named("list_inbox").On(prefix), func(scan database.Scan) error {
		var f landing.File
		err := scan(&f.Path, &f.Size, &f.Fingerprint)
		visit(f)
		return err
	})
}

func (i *inbox) Fetch(ctx context.Context, f landing.File, to io.Writer) error {
	i.Lock()
	defer i.Unlock()
	return i.session.Each(ctx, database.Named("read_inbox").On(f), func(scan database.Scan) error {
		var piece []byte
		err := scan(&piece)
		if err == nil {
			piece, err = hex.AppendDecode(nil, piece)
		}
		if err == nil {
			_, err = to.Write(piece)
		}
		return err
	})
}

func (i *inbox) Close() error {
	i.session.Close()
	return nil
}
