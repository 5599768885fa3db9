package redshift

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"fmt"
	"net/url"
	"path"

	"gocloud.dev/blob"
	_ "gocloud.dev/blob/s3blob" // for s3://

	"github.com/onceload/onceload/internal/input/landing"
	"github.com/onceload/onceload/internal/run/engine"
)

// partBytes bounds the rows that are held in memory, and gives the cluster several parts to read at once.
const partBytes = 32 << 20

// upload carries rows to a folder of the work place, as JSON Lines, in which no text can be taken for NULL.
type upload struct {
	bucket       *blob.Bucket
	root, folder string
	columns      []string
	part         bytes.Buffer
	keys         []string
	rows         int64
}

func newUpload(ctx context.Context, work *url.URL, columns []string) (*upload, error) {
	bucket, err := blob.OpenBucket(ctx, (&url.URL{Scheme: work.Scheme, Host: work.Host, RawQuery: work.RawQuery}).String())
	if err != nil {
		return nil, landing.Redact(err)
	}
	return &upload{bucket: bucket, root: "s3://" + work.Host + "/", folder: path.Join(work.Path, "onceload-"+rand.Text()), columns: columns}, nil
}

func (u *upload) add(ctx context.Context, row *engine.Row) error {
	separator := "{"
	for i, n := range row.Integers {
		fmt.Fprintf(&u.part, `%s"%s":%d`, separator, u.columns[i], n)
		separator = ","
	}
	for i, text := range row.Texts {
		if text != nil {
			quoted, _ := json.Marshal(string(text)) // a string always can be
			fmt.Fprintf(&u.part, `,"%s":%s`, u.columns[len(row.Integers)+i], quoted)
		}
	}
	u.part.WriteString("}\n")
	if u.rows++; u.part.Len() < partBytes {
		return nil
	}
	return u.putPart(ctx)
}

func (u *upload) putPart(ctx context.Context) error {
	if u.part.Len() == 0 {
		return nil
	}
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // fails only for an unknown level
	_, _ = u.part.WriteTo(packer)                             // nor does writing to memory
	_ = packer.Close()
	return u.put(ctx, fmt.Sprintf("part-%d.json.gz", len(u.keys)+1), packed.Bytes())
}

func (u *upload) put(ctx context.Context, name string, content []byte) error {
	u.keys = append(u.keys, path.Join(u.folder, name))
	return landing.Redact(u.bucket.WriteAll(ctx, path.Join(u.folder, name), content, nil))
}

// putManifest lists the parts, each as one that COPY must find.
func (u *upload) putManifest(ctx context.Context) (place string, err error) {
	type entry struct {
		URL       string `json:"url"`
		Mandatory bool   `json:"mandatory"`
	}
	var manifest struct {
		Entries []entry `json:"entries"`
	}
	for _, key := range u.keys {
		manifest.Entries = append(manifest.Entries, entry{u.root + key, true})
	}
	content, _ := json.Marshal(manifest) // these types always can be
	return u.root + path.Join(u.folder, "manifest"), u.put(ctx, "manifest", content)
}

func (u *upload) remove(ctx context.Context) {
	if u == nil {
		return
	}
	for _, key := range u.keys {
		_ = u.bucket.Delete(context.WithoutCancel(ctx), key)
	}
	_ = u.bucket.Close()
}

// copying is the view of the COPY. Manifest and Role are literals.
type copying struct {
	*batch
	Manifest, Role string
}

func (d *DB) copy(ctx context.Context, conn *sql.Conn, into *batch, u *upload) error {
	if err := u.putPart(ctx); err != nil || u.rows == 0 {
		return err
	}
	manifest, err := u.putManifest(ctx)
	if err != nil {
		return err
	}
	view := copying{batch: into, Manifest: d.Literal(manifest)}
	if d.role != "" {
		view.Role = d.Literal(d.role)
	}
	statement, err := d.statements.Render("copy_rows", view)
	if err != nil {
		return err
	}
	if _, err := conn.ExecContext(ctx, statement); err != nil {
		return err
	}
	if statement, err = d.statements.Render("count_copied", nil); err != nil {
		return err
	}
	var copied int64
	if err := conn.QueryRowContext(ctx, statement).Scan(&copied); err != nil || copied == u.rows {
		return err
	}
	return fmt.Errorf("COPY loaded %d of the %d rows that were uploaded", copied, u.rows)
}
