package records

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/onceload/onceload/internal/plan/manifest"
)

const (
	maxMembers = 10_000
	// maxArchiveBytes is what an archive's members may unpack to.
	maxArchiveBytes = 100 << 30
)

// eachPart reads a file, or in name order the members of an archive.
func eachPart(src manifest.Source, path string, in Input, read func(*unpacked) error) error {
	extension, packed := manifest.Extensions(path)
	if packed = cmp.Or(packed, src.Compression); src.Compression == manifest.Unpacked {
		packed = ""
	}
	if packed != manifest.Zip {
		return readUnpacked(packed, in, in.Size(), read)
	}
	return readUnpacked("", in, in.Size(), func(file *unpacked) error {
		archive, err := openZip(file, "a zip archive")
		if err != nil {
			return err
		}
		members, err := dataMembers(archive, src.Format, extension)
		for _, member := range members {
			if err := readMember(member, read); err != nil {
				return fmt.Errorf("member %.200q: %w", member.Name, err)
			}
		}
		return err
	})
}

func readUnpacked(packed manifest.Compression, in io.Reader, size int64, read func(*unpacked) error) error {
	part, err := unpack(packed, in, size)
	if err != nil {
		return err
	}
	defer func() { _ = part.Close() }()
	return read(part)
}

func openZip(file *unpacked, expected string) (*zip.Reader, error) {
	whole, err := file.whole()
	if err != nil {
		return nil, err
	}
	in := &watchedInput{Input: whole}
	archive, err := zip.NewReader(in, in.Size())
	start := make([]byte, magicLength)
	_, _ = in.ReadAt(start, 0)
	switch {
	case in.err != nil:
		return nil, in.err
	case err == nil && len(archive.File) > maxMembers:
		return nil, fmt.Errorf("the archive has more than %d members, which is the limit; deliver several archives", maxMembers)
	case err == nil:
		return archive, nil
	case in.Size() == 0 || strings.HasPrefix(string(start), "PK"):
		return nil, fmt.Errorf("end of file: %w", errCutOff)
	}
	return nil, cmp.Or(wrongFormat(start), fmt.Errorf("start of file: the file is not %s; check `format` and `compression`", expected))
}

// dataMembers takes those with an extension of the format, or with the one in the archive's own name, as in a.txt.zip.
func dataMembers(archive *zip.Reader, format manifest.Format, named string) (members []*zip.File, err error) {
	var others []string
	var size uint64
	for _, member := range archive.File {
		name := strings.TrimPrefix(strings.ReplaceAll(member.Name, `\`, "/"), "./")
		if strings.HasSuffix(name, "/") || slices.ContainsFunc(strings.Split(name, "/"), manifest.IsHidden) {
			continue
		}
		extension, packed := manifest.Extensions(name)
		switch isFixed := format == manifest.Fixed && slices.Contains([]string{"txt", "dat", "prn", "fwf"}, extension); {
		case packed == manifest.Zip:
			return nil, fmt.Errorf("member %.200q is an archive too; deliver it on its own", name)
		case manifest.FormatsByExtension[extension] == format || isFixed || named != "" && extension == named:
			members, size = append(members, member), size+min(member.UncompressedSize64, maxArchiveBytes+1)
		default:
			others = append(others, name)
		}
	}
	switch {
	case size > maxArchiveBytes:
		return nil, fmt.Errorf("the members unpack to more than %d GiB, which is the limit; deliver several archives", maxArchiveBytes>>30)
	case len(members) == 0:
		return nil, fmt.Errorf("no member of the archive has an extension of %s files, among [%s]; check `format`, "+
			"or put their extension in the archive's name, as in orders.txt.zip", format, quoteNames(others, ", "))
	}
	slices.SortStableFunc(members, func(a, b *zip.File) int { return strings.Compare(a.Name, b.Name) })
	return members, nil
}

func readMember(member *zip.File, read func(*unpacked) error) error {
	const encrypted = 1
	if member.Flags&encrypted != 0 {
		return errors.New("it has a password; deliver the archive without one")
	}
	content, err := member.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return errors.New("it is packed by a method other than Deflate; pack it with that, or with gzip")
	} else if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	_, packed := manifest.Extensions(member.Name)
	checked := &unpacker{ReadCloser: content, kind: manifest.Zip}
	return readUnpacked(packed, checked, int64(member.UncompressedSize64), read) //nolint:gosec // It is below the limit.
}
