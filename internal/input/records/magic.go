package records

import (
	"errors"
	"strings"
)

// magicLength is how many of a file's first bytes wrongFormat needs.
const magicLength = 10

const oleMagic = "\xd0\xcf\x11\xe0"

// wrongFormat explains a file whose first bytes show that it is not what the spec says.
func wrongFormat(start []byte) error {
	text := string(start)
	if strings.HasPrefix(text, "BZh") && strings.HasSuffix(text, "1AY&SY") {
		return errors.New("start of file: the file is compressed with bzip2; end its name in .bz2, or set `compression: bzip2`")
	}
	for _, kind := range []struct{ magic, advice string }{
		{"PK\x03\x04", "an Excel workbook or a zip archive; set `format: xlsx`, or end its name in .zip or set `compression: zip`"},
		{oleMagic, "an old Excel workbook (.xls), or one with a password; save it as .xlsx without one, and set `format: xlsx`"},
		{gzipMagic, "compressed with gzip; end its name in .gz, or set `compression: gzip`"},
		{zstdMagic, "compressed with zstd; end its name in .zst, or set `compression: zstd`"},
		{"\xfd7zXZ\x00", "compressed with xz; end its name in .xz, or set `compression: xz`"},
		{"PAR1\x15", "Parquet; set `format: parquet`"},
		{avroMagic, "Avro; set `format: avro`"},
	} {
		if strings.HasPrefix(text, kind.magic) {
			return errors.New("start of file: the file is " + kind.advice)
		}
	}
	return nil
}
