package databricks

import (
	"cmp"
	"context"
	"database/sql"
	"os"
	"path"
	"path/filepath"

	"github.com/databricks/databricks-sql-go/driverctx"

	"github.com/onceload/onceload/internal/run/engine/delta"
)

// volumeFolder is a folder in a volume. The driver uploads only files, so each part passes through a local one.
type volumeFolder struct {
	db          *DB
	conn        *sql.Conn
	local, path string
	files       []string
}

// upload is the view of the statements that put and remove a file.
type upload struct{ From, To string }

func (d *DB) newFolder(_ context.Context, conn *sql.Conn, name string) (delta.WorkFolder, error) {
	a := d.address
	local, err := os.MkdirTemp("", name)
	return &volumeFolder{db: d, conn: conn, local: local, path: path.Join(cmp.Or(a.work, path.Join("/Volumes", a.catalog, a.schema, ownVolume)), name)}, err
}

func (f *volumeFolder) OnServer() string { return f.path }

func (f *volumeFolder) Put(ctx context.Context, name string, content []byte) error {
	from, to := filepath.Join(f.local, name), path.Join(f.path, name)
	if err := os.WriteFile(from, content, 0o600); err != nil {
		return err
	}
	defer os.Remove(from)
	put := func() error { return f.exec(ctx, "put_file", upload{f.db.Literal(from), f.db.Literal(to)}) }
	err := put()
	if err != nil && f.db.address.work == "" && len(f.files) == 0 {
		if err = f.db.Exec(ctx, f.conn, "create_volume", ownVolume); err == nil {
			err = put()
		}
	}
	if err == nil {
		f.files = append(f.files, to)
	}
	return err
}

func (f *volumeFolder) Remove(ctx context.Context) {
	for _, file := range f.files {
		_ = f.exec(ctx, "remove_file", upload{To: f.db.Literal(file)})
	}
	_ = os.RemoveAll(f.local)
}

func (f *volumeFolder) exec(ctx context.Context, template string, view upload) error {
	return f.db.Exec(driverctx.NewContextWithStagingInfo(ctx, []string{f.local}), f.conn, template, view)
}
