// Package landing lists, identifies and opens the files in a landing place.
package landing

import (
	"context"
	"io"
	"path"
	"slices"
	"strings"
	"unicode/utf8"
)

// File is a file as a listing saw it.
type File struct {
	// Path is under the landing place, with forward slashes.
	Path string
	Size int64
	// Fingerprint changes whenever the content does. It is empty for a file that
	// changed so recently that a further change could go unseen.
	Fingerprint string
	// InDeltaTable means that a folder above the file is a Delta table's, which also keeps the files that it has removed.
	InDeltaTable bool

	// stamp is the fingerprint, however recent.
	stamp string
	// fault says why the file cannot be opened, so that it fails alone and not the whole listing.
	fault error
}

// Store is a landing place. It is safe for concurrent use.
type Store struct {
	backend backend
}

type backend interface {
	// list returns the files that the selection wants, in any order.
	list(ctx context.Context, sel *selection) ([]File, error)
	// open fails unless the file is still as listed.
	open(ctx context.Context, f File) (object, error)
	io.Closer
}

// object is one open file.
type object interface {
	io.ReadCloser
	io.ReaderAt
	// confirm fails unless the file is still as listed, given the hash of all that Read returned.
	confirm(ctx context.Context, hash string) error
}

// Open opens a local folder, or an s3://, gs:// or azblob:// URL whose path is a prefix.
func Open(ctx context.Context, place string) (*Store, error) {
	if !strings.Contains(place, "://") {
		return &Store{folder(place)}, nil
	}
	b, err := openBucket(ctx, place)
	if err != nil {
		return nil, err
	}
	return &Store{b}, nil
}

// Describe returns the place without credentials or query, for the ledger and for messages.
func Describe(place string) string {
	scheme, rest, isURL := strings.Cut(place, "://")
	if !isURL {
		return place
	}
	// A secret may hold a slash or a question mark, which url.Parse would take for the host's end.
	if host := rest[:strings.IndexAny(rest+"/", "/?")]; strings.ContainsAny(host, ":@") {
		rest = rest[strings.LastIndex(rest, "@")+1:]
	}
	rest, _, _ = strings.Cut(rest, "?")
	return scheme + "://" + strings.TrimRight(rest, "/")
}

// Close releases the store.
func (s *Store) Close() error { return s.backend.Close() }

// List returns the files that match the glob, sorted by the bytes of their paths. With a
// readyFile, those whose folder lacks a file of that name are waiting. It reads no content.
func (s *Store) List(ctx context.Context, glob, readyFile string) (ready, waiting []File, err error) {
	sel, err := newSelection(glob, readyFile)
	if err != nil {
		return nil, nil, err
	}
	files, err := s.backend.list(ctx, sel)
	if err != nil {
		return nil, nil, err
	}
	readyFolders := sel.readyFolders(files)
	if len(readyFolders) > 0 {
		// A part written while the listing ran may be missing from it although the ready file,
		// written later, is there. A second listing has every part of the folders found ready.
		if files, err = s.backend.list(ctx, sel); err != nil {
			return nil, nil, err
		}
		stillReady := sel.readyFolders(files)
		for dir := range readyFolders {
			readyFolders[dir] = stillReady[dir]
		}
	}
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	for _, f := range files {
		if sel.isReadyFile(f.Path) {
			continue
		}
		isReady := readyFile == "" || readyFolders[path.Dir(f.Path)]
		if !utf8.ValidString(f.Path) {
			f = File{Path: strings.ToValidUTF8(f.Path, "\uFFFD"), Size: f.Size, fault: errBadName}
		}
		if f.InDeltaTable = sel.inDeltaTable(f.Path); isReady {
			ready = append(ready, f)
		} else {
			waiting = append(waiting, f)
		}
	}
	return ready, waiting, nil
}

// Hash returns the SHA-256 of the stored bytes, in hex.
func (s *Store) Hash(ctx context.Context, f File) (string, error) {
	c, err := s.Open(ctx, f)
	if err != nil {
		return "", err
	}
	defer func() { _ = c.Close() }()
	return c.Finish()
}

// Open opens a listed file. Its errors, and those of the Content, leave the path to the caller.
func (s *Store) Open(ctx context.Context, f File) (*Content, error) {
	if f.fault != nil {
		return nil, f.fault
	}
	if f.stamp == "" {
		f.stamp = f.Fingerprint
	}
	obj, err := s.backend.open(ctx, f)
	if err != nil {
		return nil, err
	}
	return newContent(ctx, obj, f.Size), nil
}

// differs reports whether a file of this size and stamp is another than the one listed.
func (f File) differs(size int64, stamp string) bool {
	return size != f.Size || f.stamp != "" && stamp != f.stamp
}
