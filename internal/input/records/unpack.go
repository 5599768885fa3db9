package records

import (
	"bufio"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/mikelolasagasti/xz"

	"github.com/onceload/onceload/internal/plan/manifest"
)

// maxPackWindow is twice what zstd itself unpacks without being told to, and four times what xz -9 needs.
const maxPackWindow = 256 << 20

const (
	gzipMagic = "\x1f\x8b"
	zstdMagic = "\x28\xb5\x2f\xfd"
)

var errCutOff = errors.New("the file is cut off; deliver it again in full")

// encodedInput is an Input from an object store, which may keep it under a Content-Encoding.
type encodedInput interface{ ContentEncoding() string }

// storedCompression is the input's Content-Encoding.
// Uploaders also put character sets and aws-chunked there, which change no stored byte.
func storedCompression(in io.Reader) (kind manifest.Compression, err error) {
	encoded, ok := in.(encodedInput)
	if !ok {
		return "", nil
	}
	for coding := range strings.SplitSeq(strings.ToLower(encoded.ContentEncoding()), ",") {
		switch coding = strings.TrimSpace(coding); coding {
		case "gzip", "x-gzip":
			kind = manifest.Gzip
		case "zstd":
			kind = manifest.Zstd
		case "br", "deflate", "compress":
			return "", fmt.Errorf("start of file: the object's Content-Encoding is %s; store it plain, or with gzip or zstd", coding)
		}
	}
	return kind, nil
}

// unpacked is what a file, or a member of an archive, holds under its compression.
type unpacked struct {
	io.Reader
	layers []io.Closer
	// plain is the file itself, if nothing packs it and nothing of it has been read.
	plain Input
	// size is that of the stored bytes.
	size int64
}

// unpack undoes the input's Content-Encoding, and then the named compression, which is no archive.
func unpack(named manifest.Compression, in io.Reader, size int64) (*unpacked, error) {
	stored, err := storedCompression(in)
	if err != nil {
		return nil, err
	}
	u := &unpacked{Reader: in, size: size}
	if stored == "" && named == "" {
		u.plain, _ = in.(Input)
	}
	// Uploaders set the encoding on what they packed, on what was packed already, and on plain files.
	// Only the first bytes tell which, and no format that we read starts like a packed file.
	if stored != "" {
		err = u.peel(stored, true)
	}
	if named != "" && err == nil {
		err = u.peel(named, named == stored && len(u.layers) > 0)
	}
	if err != nil {
		_ = u.Close()
		return nil, fmt.Errorf("start of file: %w", err)
	}
	return u, nil
}

// peel undoes one compression. An optional one that is not there is left out.
func (u *unpacked) peel(kind manifest.Compression, optional bool) (err error) {
	layer := &unpacker{stored: watchedReader{Reader: u.Reader}, kind: kind}
	buffered := bufio.NewReaderSize(&layer.stored, 64<<10)
	start, _ := buffered.Peek(len(zstdMagic))
	switch {
	case layer.stored.err != nil:
		return layer.stored.err
	case len(start) == 0 && (!optional || len(u.layers) == 0):
		return errCutOff
	case optional && !startsPacked(kind, string(start)):
		u.Reader = buffered
		return nil
	}
	if layer.ReadCloser, err = decompress(kind, buffered); err != nil {
		return layer.explain(err)
	}
	u.Reader, u.layers = layer, append(u.layers, layer)
	return nil
}

func decompress(kind manifest.Compression, packed io.Reader) (io.ReadCloser, error) {
	switch kind {
	case manifest.Gzip:
		return gzip.NewReader(packed)
	case manifest.Bzip2:
		return io.NopCloser(bzip2.NewReader(packed)), nil
	case manifest.XZ:
		r, err := xz.NewReader(packed, maxPackWindow)
		return io.NopCloser(r), err
	default:
		r, err := zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxPackWindow))
		if err != nil {
			return nil, err
		}
		return r.IOReadCloser(), nil
	}
}

// startsPacked also holds for a file that is cut off within its magic number.
func startsPacked(kind manifest.Compression, start string) bool {
	magic := gzipMagic
	if kind == manifest.Zstd {
		magic = zstdMagic
	}
	skippableFrame := kind == manifest.Zstd && len(start) == 4 && start[0]&0xf0 == 0x50 && start[1:] == "\x2a\x4d\x18"
	return start != "" && (strings.HasPrefix(start, magic) || strings.HasPrefix(magic, start) || skippableFrame)
}

// whole is for a format that is not read from front to back. What was packed goes through a temporary file.
func (u *unpacked) whole() (Input, error) {
	if u.plain != nil {
		return u.plain, nil
	}
	temp, err := os.CreateTemp("", "onceload-*")
	if err != nil {
		return nil, errNoRoom(err)
	}
	_ = os.Remove(temp.Name()) // Now, so that a killed run leaves nothing behind.
	u.layers = append(u.layers, temp)
	size, err := io.Copy(temp, u.Reader)
	if err != nil {
		return nil, fmt.Errorf("unpacking: %w", err)
	}
	return io.NewSectionReader(temp, 0, size), nil
}

func errNoRoom(err error) error {
	return fmt.Errorf("unpacking: %w; set TMPDIR to a folder with room", err)
}

func (u *unpacked) Close() (err error) {
	for _, layer := range u.layers {
		err = errors.Join(err, layer.Close())
	}
	return err
}

type unpacker struct {
	io.ReadCloser
	stored watchedReader
	kind   manifest.Compression
}

func (u *unpacker) Read(p []byte) (int, error) {
	n, err := u.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = u.explain(err)
	}
	return n, err
}

func (u *unpacker) explain(err error) error {
	switch {
	case u.stored.err != nil:
		return u.stored.err
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF), errors.Is(err, xz.ErrBuf):
		return errCutOff
	case errors.Is(err, xz.ErrMemlimit), errors.Is(err, zstd.ErrWindowSizeExceeded):
		return fmt.Errorf("unpacking would take more than %d MiB, which is the limit; pack the file at a lower level", maxPackWindow>>20)
	default:
		return fmt.Errorf("the file does not unpack as %s (%w); deliver it again, or if it is not packed so, rename it or set `compression`", u.kind, err)
	}
}
