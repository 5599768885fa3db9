package infer

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/onceload/onceload/internal/input/records"
	"github.com/onceload/onceload/internal/plan/manifest"
)

// sample is a file as the user named it.
type sample struct {
	name, absolute string
	// path is under the landing folder, or for a file that is elsewhere, under the folder around what the user named.
	path      string
	elsewhere bool
	// inNamed means that it lies directly in a folder that the user named.
	inNamed bool
	size    int64
}

// openSample can be read several times.
type openSample struct {
	sample
	*os.File
}

func (f sample) open() (openSample, error) {
	file, err := os.Open(f.name)
	return openSample{f, file}, errors.Unwrap(err)
}

func (f openSample) input() records.Input { return io.NewSectionReader(f, 0, f.size) }

func newSample(name, landing, named string, size int64) sample {
	under := func(folder, file string) (string, bool) {
		folder, _ = filepath.Abs(folder) // fails only without a working directory, as reading then does
		relative, err := filepath.Rel(folder, file)
		return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
	}
	f := sample{name: name, size: size, inNamed: filepath.Dir(name) == filepath.Clean(named)}
	f.absolute, _ = filepath.Abs(name)
	var inside bool
	if f.path, inside = under(landing, f.absolute); !inside {
		f.path, _ = under(filepath.Join(named, ".."), f.absolute)
		f.elsewhere = true
	}
	return f
}

// kind is the files of one table.
type kind struct {
	format  manifest.Format
	samples []sample
	fields  []string
	// whole means that the user named their folder.
	whole bool
}

// gather takes the named files for one kind, and sorts those in the named folders by their fields. Of those it leaves out what it cannot read, and says why.
func gather(ctx context.Context, landing string, names []string, options Options) (kinds []*kind, leftOut []error, err error) {
	named := &kind{}
	var found []sample
	for _, name := range names {
		info, err := os.Stat(name)
		switch {
		case err != nil:
			return nil, nil, fmt.Errorf("%s: %w", name, errors.Unwrap(err))
		case info.IsDir():
			within, err := filesIn(name, landing)
			if found = append(found, within...); err != nil {
				return nil, nil, err
			}
		default:
			if err := named.add(ctx, newSample(name, landing, name, info.Size()), options); err != nil {
				return nil, nil, err
			}
		}
	}
	if len(named.samples) > 0 {
		kinds = append(kinds, named)
	}
	for _, f := range found {
		if kinds, err = sortInto(ctx, kinds, f, options); err != nil {
			leftOut = append(leftOut, err)
		}
	}
	if len(kinds) == 0 {
		return nil, nil, errors.Join(append(leftOut, errors.New("no file there has rows and a name that shows its format; name the files themselves, or give --format"))...)
	}
	for _, k := range kinds {
		slices.SortFunc(k.samples, func(a, b sample) int { return strings.Compare(a.path, b.path) })
		k.samples = slices.Compact(k.samples)
	}
	return kinds, leftOut, ctx.Err()
}

func filesIn(folder, landing string) (files []sample, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		hidden := err == nil && name != "." && manifest.IsHidden(entry.Name())
		if hidden && entry.IsDir() {
			return fs.SkipDir
		}
		name = filepath.Join(folder, name)
		if info, statErr := os.Stat(name); statErr == nil && !hidden && info.Mode().IsRegular() {
			files = append(files, newSample(name, landing, folder, info.Size()))
		}
		return err
	})
	return files, err
}

func (k *kind) add(ctx context.Context, f sample, options Options) error {
	format := formatOf(ctx, f, options)
	if format == "" {
		return fmt.Errorf("%s: the name does not show a format that can be read; give --format csv, json, parquet, xlsx, avro or fixed", f.name)
	}
	if k.format = cmp.Or(k.format, format); k.format != format {
		return fmt.Errorf("%s is %s and %s is %s, but a table has one format; infer a spec for each", k.samples[0].name, k.format, f.name, format)
	}
	k.samples = append(k.samples, f)
	return nil
}

// sortInto passes over a file that holds nothing.
func sortInto(ctx context.Context, kinds []*kind, f sample, options Options) ([]*kind, error) {
	format := formatOf(ctx, f, options)
	if strings.HasPrefix(strings.ToLower(filepath.Base(f.name)), "readme") {
		return kinds, nil
	} else if format == "" {
		return kinds, fmt.Errorf("%s: its name shows no format; give --format", f.name)
	}
	fields, err := fieldsOf(ctx, f, format, options)
	if err != nil {
		return kinds, fmt.Errorf("%s: %w", f.name, err)
	} else if len(fields) == 0 {
		return kinds, nil
	}
	at := slices.IndexFunc(kinds, func(k *kind) bool { return k.format == format && k.takes(f, fields) })
	if at < 0 {
		at, kinds = len(kinds), append(kinds, &kind{format: format, fields: fields, whole: true})
	}
	kinds[at].samples = append(kinds[at].samples, f)
	return kinds, nil
}

// takes asks for the same fields, or for half of them if the path differs only in its digits.
func (k *kind) takes(f sample, fields []string) bool {
	shared := len(slices.DeleteFunc(slices.Clone(fields), func(name string) bool { return !slices.Contains(k.fields, name) }))
	first := k.samples[0].path
	switch most := max(len(fields), len(k.fields)); {
	case wild(first) == wild(f.path):
		return 2*shared >= min(len(fields), len(k.fields))
	case tableName([]string{first}) == tableName([]string{f.path}):
		return 2*shared > most
	default:
		// Two small lists, as of countries and of currencies, can have the same fields by chance.
		return shared == most && (most > 2 || filepath.Dir(first) == filepath.Dir(f.path) && filepath.Dir(first) != ".")
	}
}

// fieldsOf looks at the start of a file.
func fieldsOf(ctx context.Context, f sample, format manifest.Format, options Options) (names []string, err error) {
	s := newSurvey(options, format)
	s.most = 100
	err = s.read(ctx, f)
	for _, field := range s.root.children {
		names = append(names, manifest.Loose(field.name))
	}
	return names, err
}

// formatOf goes by the name, and then by an archive's members or the first bytes. It gives "" if none shows the format.
func formatOf(ctx context.Context, f sample, options Options) manifest.Format {
	extension, packed := manifest.Extensions(f.name)
	if format := cmp.Or(options.Format, manifest.FormatsByExtension[extension]); format != "" {
		return format
	}
	file, err := f.open()
	if err != nil {
		return ""
	}
	defer file.Close()
	if archive, err := zip.NewReader(file, f.size); err == nil && packed == manifest.Zip {
		for _, member := range archive.File {
			if inner, _ := manifest.Extensions(member.Name); manifest.FormatsByExtension[inner] != "" {
				return manifest.FormatsByExtension[inner]
			}
		}
	}
	lines, err := firstLines(ctx, file, options.Layout)
	if mismatch, ok := errors.AsType[records.MismatchError](err); ok && mismatch.Format != "" {
		return mismatch.Format
	}
	switch {
	case !slices.Contains([]string{"txt", "dat", "prn", "fwf"}, extension):
		return ""
	case options.Delimiter == "" && looksFixed(lines):
		return manifest.Fixed
	}
	return manifest.CSV
}
