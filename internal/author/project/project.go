// Package project is a project's folder on disk: its specs going into the compiler, and its generated folder coming out.
package project

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/onceload/onceload/compiler"
	"github.com/onceload/onceload/internal/plan/bundle"
	"github.com/onceload/onceload/internal/plan/manifest"
)

// readLimit is past the compiler's own limit on a spec, so that the compiler is the one to refuse it.
const readLimit = 16 << 20

// Project is the project in the working directory.
type Project struct {
	compiler.Folders
	settings []byte
	specs    []compiler.File
}

// Read reads the settings and the specs.
func Read() (*Project, error) {
	settings, err := readLimited(compiler.SettingsName)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if _, err := os.Stat("onceload.yml"); err == nil && settings == nil {
		return nil, errors.New("onceload.yml is not read; rename it to " + compiler.SettingsName)
	}
	p := &Project{Folders: compiler.ReadFolders(settings), settings: settings}
	names, err := doublestar.Glob(os.DirFS(p.Specs), "**/*.{yaml,yml,YAML,YML}", doublestar.WithFilesOnly(), doublestar.WithFailOnIOErrors())
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", p.Specs, err)
	}
	slices.Sort(names)
	for _, name := range names {
		file := path.Join(p.Specs, name)
		if strings.Contains("/"+name, "/.") || file == compiler.SettingsName {
			continue
		}
		content, err := readLimited(file)
		if err != nil {
			return nil, err
		}
		p.specs = append(p.specs, compiler.File{Path: file, Content: content})
	}
	return p, nil
}

func readLimited(name string) ([]byte, error) {
	file, err := os.Open(filepath.FromSlash(name))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, readLimit))
}

// Bundle opens the generated folder for one dialect, if it was made from the specs as they are now.
func (p *Project) Bundle(dialect string) (*bundle.Bundle, error) {
	inputs := manifest.Checksums{compiler.SettingsName: manifest.Checksum(p.settings)}
	for _, spec := range p.specs {
		inputs[spec.Path] = manifest.Checksum(spec.Content)
	}
	return bundle.Open(p.Out, dialect, inputs)
}

// isLarge holds where compiling and parsing everything starts to be felt.
func (p *Project) isLarge() bool { return len(p.specs) >= 50 }

// Compile compiles the specs against the lock file: the project's own, or the one at a git ref.
func (p *Project) Compile(base string, allow []string) (compiler.Output, error) {
	return p.compile(BuildOptions{Base: base, Allow: allow})
}

func (p *Project) compile(options BuildOptions) (compiler.Output, error) {
	lock, err := p.readLock(options.Base)
	if err != nil {
		return compiler.Output{}, err
	}
	if len(p.specs) == 0 && lock == nil {
		return compiler.Output{}, fmt.Errorf("%s has no specs; write one there, or run onceload init", p.Specs)
	}
	in := compiler.Input{Settings: p.settings, Specs: p.specs, Lock: lock, Allow: options.Allow}
	if options.OnlyChanged {
		in.Manifest = p.stampedManifest(lock)
	}
	return compiler.Compile(in)
}

func (p *Project) readLock(base string) ([]byte, error) {
	name := path.Join(p.Out, compiler.LockName)
	if base != "" {
		return readAtRef(base, name)
	}
	lock, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return lock, err
}
