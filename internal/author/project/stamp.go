package project

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/onceload/onceload/compiler"
	"github.com/onceload/onceload/internal/plan/manifest"
)

// A stamp says that this very program wrote a manifest and its lock, and so would write the same scripts again.
// It lies in the user's cache, since in the generated folder each upgrade would change it. Without one, every table is compiled.

// stampFile is empty if the project gets no stamp.
func (p *Project) stampFile() string {
	cache, err := os.UserCacheDir()
	folder, folderErr := filepath.Abs(p.Out)
	if err != nil || folderErr != nil || !p.isLarge() {
		return ""
	}
	return filepath.Join(cache, "onceload", manifest.Checksum([]byte(folder)))
}

func stampOf(manifestFile, lock []byte) ([]byte, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	file, err := os.Stat(program)
	if err != nil {
		return nil, err
	}
	build, _ := debug.ReadBuildInfo()
	sum := sha256.Sum256(fmt.Appendln(nil, build, file.Size(), file.ModTime().UnixNano(), manifest.Checksum(manifestFile), manifest.Checksum(lock)))
	return sum[:], nil
}

func (p *Project) stamp(b *Build) {
	name := p.stampFile()
	if name == "" {
		return
	}
	if stamp, err := stampOf(b.file(manifest.FileName), b.file(compiler.LockName)); err == nil && os.MkdirAll(filepath.Dir(name), 0o700) == nil {
		_ = os.WriteFile(name, stamp, 0o600) // it only saves time
	}
}

// stampedManifest is the manifest on disk if it has its stamp, and else nil.
func (p *Project) stampedManifest(lock []byte) []byte {
	stored, err := os.ReadFile(p.stampFile())
	if err != nil {
		return nil
	}
	content, err := os.ReadFile(filepath.Join(p.Out, manifest.FileName))
	if stamp, stampErr := stampOf(content, lock); err != nil || stampErr != nil || !bytes.Equal(stamp, stored) {
		return nil
	}
	return content
}
