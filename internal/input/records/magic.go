package records

import (
	"regexp"

	"github.com/onceload/onceload/internal/plan/manifest"
)

// magicLength is how many of a file's first bytes wrongFormat needs.
const magicLength = 10

// MismatchError says that a file's first bytes show it to be other than the spec says. It may tell what they show.
type MismatchError struct {
	Format      manifest.Format
	Compression manifest.Compression
	advice      string
}

func (e MismatchError) Error() string { return "start of file: the file is " + e.advice }

func packedAs(kind manifest.Compression, extension string) MismatchError {
	return MismatchError{Compression: kind, advice: "compressed with " + string(kind) + "; end its name in " + extension + ", or set `compression: " + string(kind) + "`"}
}

var bzip2Magic = regexp.MustCompile(`^BZh[1-9]1AY&SY`)

func wrongFormat(start []byte) error {
	if bzip2Magic.Match(start) {
		return packedAs(manifest.Bzip2, ".bz2")
	}
	for magic, mismatch := range map[string]MismatchError{
		"PK\x03\x04":       {advice: "an Excel workbook or a zip archive; set `format: xlsx`, or end its name in .zip or set `compression: zip`"},
		"\xd0\xcf\x11\xe0": {advice: "an old Excel workbook (.xls), or one with a password; save it as .xlsx without one, and set `format: xlsx`"},
		gzipMagic:          packedAs(manifest.Gzip, ".gz"),
		zstdMagic:          packedAs(manifest.Zstd, ".zst"),
		"\xfd7zXZ\x00":     packedAs(manifest.XZ, ".xz"),
		"PAR1\x15":         {Format: manifest.Parquet, advice: "Parquet; set `format: parquet`"},
		avroMagic:          {Format: manifest.Avro, advice: "Avro; set `format: avro`"},
	} {
		if startsWith(start, []byte(magic)) {
			return mismatch
		}
	}
	return nil
}
