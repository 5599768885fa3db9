package project

import (
	"os"
	"path/filepath"
)

// partialName is where a file is written before it takes its own name. One cut short is overwritten by the next.
const partialName = ".onceload-partial"

// Apply brings the generated folder up to date. Each file appears whole, and the manifest last,
// so that run refuses a folder whose writing was cut short and another generate completes it.
func (p *Project) Apply(b *Build) error {
	for _, name := range b.Remove {
		if err := os.Remove(name); err != nil {
			return err
		}
		_ = os.Remove(filepath.Dir(name)) // fails, as it should, unless the folder is now empty
	}
	partial := filepath.Join(p.Out, partialName)
	for _, f := range b.Write {
		if err := os.MkdirAll(filepath.Dir(f.Path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(partial, f.Content, 0o666); err != nil {
			return err
		}
		if err := os.Rename(partial, f.Path); err != nil {
			return err
		}
	}
	return nil
}
