package landing

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/onceload/onceload/internal/plan/manifest"
)

// bucket is a landing place in an object store.
type bucket struct {
	service
	place string
	// prefix is empty or ends in a slash.
	prefix string
}

// service is one vendor's store. Go CDK only makes the client from the URL: its own calls respell
// names, and hide the versions and encodings. A missing object is errVanished.
type service interface {
	// objects visits what lies under the prefix, leaving out the folders that the service knows as such.
	objects(ctx context.Context, prefix, delimiter string, visit func(key string, state objectState)) error
	stat(ctx context.Context, key string) (objectState, error)
	// get asks for the stored bytes from an offset on. Given a version, it fails with errChanged for any other.
	get(ctx context.Context, key string, offset int64, version string) (*response, error)
	io.Closer
}

var services = map[string]func(context.Context, *url.URL) (service, error){"s3": openS3, "gs": openGCS, "azblob": openAzure}

type objectState struct {
	size int64
	etag string
}

func openBucket(ctx context.Context, place string) (*bucket, error) {
	b := &bucket{place: Describe(place)}
	u, err := url.Parse(place)
	switch {
	case err != nil || u.Host == "" || u.Fragment != "" || services[u.Scheme] == nil:
		return nil, fmt.Errorf("%s is no landing place; give a folder, or s3://, gs:// or azblob:// with a bucket and a path", b.place)
	case u.User != nil:
		return nil, fmt.Errorf("%s: the URL holds credentials; give them in the environment instead", b.place)
	case u.Query().Has("prefix") || u.Query().Has("key"):
		// The ledger records the place without its query, and would not see such a prefix change.
		return nil, fmt.Errorf("%s: the URL's query names a prefix or key; write it as the URL's path instead", b.place)
	}
	if prefix := strings.Trim(u.Path, "/"); prefix != "" {
		b.prefix = prefix + "/"
	}
	u.Path, u.RawPath = "", ""
	if b.service, err = services[u.Scheme](ctx, u); err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", b.place, redactedError{err})
	}
	return b, nil
}

func (b *bucket) list(ctx context.Context, sel *selection) ([]File, error) {
	prefix, delimiter := b.prefix+sel.prefix(), ""
	if sel.isFlat() {
		delimiter = "/"
	}
	var files []File
	folders := map[string]bool{}
	err := b.objects(ctx, prefix, delimiter, func(key string, state objectState) {
		name := strings.TrimPrefix(key, b.prefix)
		for dir := path.Dir(name); dir != "." && !folders[dir]; dir = path.Dir(dir) {
			folders[dir] = true
			sel.notice(dir)
		}
		if !strings.HasSuffix(key, "/") && sel.wants(name) {
			tag := bareETag(state.etag)
			files = append(files, File{Path: name, Size: state.size, Fingerprint: tag, stamp: tag})
		}
	})
	// A flat listing shows no folders.
	if err == nil && delimiter != "" && slices.ContainsFunc(files, func(f File) bool { return strings.HasSuffix(f.Path, ".parquet") }) {
		log := sel.prefix() + manifest.DeltaLog
		err = b.objects(ctx, b.prefix+log+"/", "/", func(string, objectState) { sel.notice(log) })
	}
	if err != nil {
		return nil, fmt.Errorf("cannot list %s: %w; check the bucket's name, region and credentials", b.place, redactedError{err})
	}
	// Some tools make a folder by writing an empty object of its name.
	return slices.DeleteFunc(files, func(f File) bool { return f.Size == 0 && folders[f.Path] }), nil
}

func bareETag(tag string) string { return strings.Trim(strings.TrimPrefix(tag, "W/"), `"`) }

// orZero reads a field that a server may leave out.
func orZero[T any](field *T) (value T) {
	if field != nil {
		value = *field
	}
	return value
}
