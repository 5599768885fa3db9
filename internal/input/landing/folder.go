package landing

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"
)

// settleTime is the coarsest step of a file system's clock: two writes this close can leave the same times.
const settleTime = 2 * time.Second

// folder is a landing place on a local or mounted file system.
type folder string

func (folder) Close() error { return nil }

func (d folder) locate(name string) string {
	return filepath.Join(string(d), filepath.FromSlash(name))
}

func (d folder) list(ctx context.Context, sel *selection) ([]File, error) {
	w := walk{root: d, sel: sel, started: time.Now()}
	// The folders above the start count as entered, so that a link back to one is a loop.
	var above []fs.FileInfo
	for dir := sel.base; dir != "."; {
		dir = path.Dir(dir)
		if info, err := os.Stat(d.locate(dir)); err == nil {
			above = append(above, info)
		}
	}
	if err := w.enter(ctx, sel.base, above); err != nil {
		return nil, fmt.Errorf("cannot list the landing folder: %w", err)
	}
	return w.files, nil
}

type walk struct {
	root    folder
	sel     *selection
	started time.Time
	files   []File
}

func (w *walk) enter(ctx context.Context, dir string, above []fs.FileInfo) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	self, err := os.Stat(w.root.locate(dir))
	if err != nil {
		return unlessMissing(err)
	}
	isSelf := func(other fs.FileInfo) bool { return os.SameFile(self, other) }
	if dir != w.sel.base && slices.ContainsFunc(above, isSelf) {
		return nil
	}
	entries, err := os.ReadDir(w.root.locate(dir))
	if err != nil {
		return unlessMissing(err)
	}
	above = append(above, self)
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		isDir := entry.IsDir()
		if isDir {
			w.sel.notice(name)
		}
		if isLink := entry.Type()&fs.ModeSymlink != 0; !isDir && (w.sel.wants(name) || isLink && w.sel.enters(name)) {
			if isDir, err = w.visit(name, isLink); err != nil {
				return err
			}
		}
		if isDir && w.sel.enters(name) {
			if err := w.enter(ctx, name, above); err != nil {
				return err
			}
		}
	}
	return nil
}

// visit follows any link, and keeps the file if it is wanted.
func (w *walk) visit(name string, isLink bool) (isDir bool, err error) {
	info, err := os.Stat(w.root.locate(name))
	switch {
	case err != nil && isLink && w.sel.wants(name) && !w.sel.isReadyFile(name):
		w.files = append(w.files, File{Path: name, fault: errors.New("the file is a link whose target cannot be reached; mend or remove it")})
		return false, nil
	case err != nil:
		return false, unlessMissing(err)
	case info.Mode().IsRegular() && w.sel.wants(name):
		f := File{Path: name, Size: info.Size(), stamp: stamp(info)}
		if settled(info, w.started) {
			f.Fingerprint = f.stamp
		}
		w.files = append(w.files, f)
	}
	return info.IsDir(), nil
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// stamp includes the change time because copying tools restore the modification time.
func stamp(info fs.FileInfo) string {
	changed, inode := changeOf(info)
	return fmt.Sprintf("%d-%d-%d-%d", info.Size(), info.ModTime().UnixNano(), changed.UnixNano(), inode)
}

func settled(info fs.FileInfo, now time.Time) bool {
	changed, _ := changeOf(info)
	return now.Sub(changed) > settleTime
}

type localFile struct {
	*os.File
	listed File
	// firstHash is taken at opening, for a file whose times are too recent to show a change.
	firstHash string
}

func (d folder) open(_ context.Context, f File) (object, error) {
	file, err := os.Open(d.locate(f.Path))
	if err != nil {
		return nil, describeFileError(err)
	}
	local := &localFile{File: file, listed: f}
	if err := local.begin(); err != nil {
		_ = file.Close()
		return nil, err
	}
	return local, nil
}

func (l *localFile) begin() error {
	info, err := l.Stat()
	if err != nil {
		return describeFileError(err)
	}
	if l.listed.differs(info.Size(), stamp(info)) {
		return errChanged
	}
	l.listed.stamp = stamp(info)
	if settled(info, time.Now()) {
		return nil
	}
	hash := sha256.New()
	if _, err := io.Copy(hash, io.NewSectionReader(l.File, 0, info.Size())); err != nil {
		return describeFileError(err)
	}
	l.firstHash = hex.EncodeToString(hash.Sum(nil))
	return nil
}

func (l *localFile) confirm(_ context.Context, hash string) error {
	info, err := os.Stat(l.Name())
	if err != nil {
		return describeFileError(err)
	}
	if l.listed.differs(info.Size(), stamp(info)) || l.firstHash != "" && l.firstHash != hash {
		return errChanged
	}
	return nil
}

func describeFileError(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return errVanished
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot read the file: %w", err)
}
