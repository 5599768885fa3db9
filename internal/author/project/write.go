package project

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// partialPrefix starts the name under which a file is written before it takes its own.
const partialPrefix = ".onceload-partial-"

// Apply brings the generated folder up to date. Each file appears whole, and the manifest last,
// so that run refuses a folder whose writing was cut short and another generate completes it.
func (p *Project) Apply(b *Build) error {
	leftovers, err := fs.Glob(os.DirFS(p.Out), partialPrefix+"*")
	if err != nil {
		return err
	}
	for _, name := range leftovers {
		_ = os.Remove(filepath.Join(p.Out, name)) // nothing reads one that stays
	}
	for _, name := range b.Remove {
		if err := os.Remove(name); err != nil {
			return err
		}
		_ = os.Remove(filepath.Dir(name)) // fails, as it should, unless the folder is now empty
	}
	// With a name of its own, one generate cannot put what another is writing in the wrong place.
	partial := filepath.Join(p.Out, partialPrefix+rand.Text())
	for _, f := range b.Write {
		if err := writeWhole(f.Path, partial, f.Content); err != nil {
			_ = os.Remove(partial) // it may not have been made
			return fmt.Errorf("writing %s: %w; generate again to complete %s", f.Path, errors.Unwrap(err), p.Out)
		}
	}
	p.stamp(b)
	return nil
}

func writeWhole(name, partial string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	if err := os.WriteFile(partial, content, 0o666); err != nil {
		return err
	}
	return os.Rename(partial, name)
}
