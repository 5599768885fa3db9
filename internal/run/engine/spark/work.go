package spark

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"gocloud.dev/blob"
	_ "gocloud.dev/blob/azureblob" // for azblob://
	_ "gocloud.dev/blob/gcsblob"   // for gs://
	_ "gocloud.dev/blob/s3blob"    // for s3://

	"github.com/onceload/onceload/internal/input/landing"
	"github.com/onceload/onceload/internal/run/engine/delta"
)

// serverSchemes is how Hadoop names the stores whose URL says enough.
var serverSchemes = map[string]string{"s3": "s3a", "gs": "gs", "azblob": ""}

// checkWork fills in the server's name for a bucket.
func (a *address) checkWork() error {
	if !strings.Contains(a.work, "://") {
		if a.serverWork != "" && a.work == "" {
			return errors.New("work_on_server in the Spark address needs work, the same place's name on this machine")
		}
		return nil
	}
	u, err := url.Parse(a.work)
	if err != nil || u.Host == "" || u.User != nil {
		return errWork
	}
	switch scheme, known := serverSchemes[u.Scheme]; {
	case !known:
		return errWork
	case scheme == "" && a.serverWork == "":
		return errors.New("an azblob:// work place in the Spark address needs work_on_server, its abfss:// URL")
	default:
		a.serverWork = cmp.Or(a.serverWork, scheme+"://"+u.Host+u.Path)
		return nil
	}
}

var errWork = errors.New("work in the Spark address must be a folder, or an s3://, gs:// or azblob:// URL without credentials")

// newFolder is a delta.WorkPlace. Only one that the user chose is open to other users.
func (a *address) newFolder(ctx context.Context, _ *sql.Conn, name string) (delta.WorkFolder, error) {
	onServer := strings.TrimSuffix(a.serverWork, "/") + "/" + name
	if strings.Contains(a.work, "://") {
		u, _ := url.Parse(a.work) // checkWork has parsed it
		f := &bucketFolder{prefix: strings.TrimPrefix(path.Join(u.Path, name), "/"), onServer: onServer}
		u.Path, u.RawPath = "", ""
		var err error
		f.bucket, err = blob.OpenBucket(ctx, u.String())
		return f, landing.Redact(err)
	}
	parent, mode := a.work, os.FileMode(0o777)
	if parent == "" {
		parent, mode = os.TempDir(), 0o700
	}
	here, err := filepath.Abs(filepath.Join(parent, name))
	if err != nil {
		return nil, err
	}
	if a.serverWork == "" {
		onServer = "file://" + filepath.ToSlash(here)
	}
	return localFolder{here, onServer}, os.Mkdir(here, mode)
}

type localFolder struct{ path, onServer string }

func (f localFolder) OnServer() string       { return f.onServer }
func (f localFolder) Remove(context.Context) { _ = os.RemoveAll(f.path) }

func (f localFolder) Put(_ context.Context, name string, content []byte) error {
	return os.WriteFile(filepath.Join(f.path, name), content, 0o666)
}

type bucketFolder struct {
	bucket           *blob.Bucket
	prefix, onServer string
	keys             []string
}

func (f *bucketFolder) OnServer() string { return f.onServer }

func (f *bucketFolder) Put(ctx context.Context, name string, content []byte) error {
	key := path.Join(f.prefix, name)
	f.keys = append(f.keys, key)
	return landing.Redact(f.bucket.WriteAll(ctx, key, content, nil))
}

func (f *bucketFolder) Remove(ctx context.Context) {
	for _, key := range f.keys {
		_ = f.bucket.Delete(ctx, key)
	}
	_ = f.bucket.Close()
}
