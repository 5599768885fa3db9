package records

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/onceload/onceload/internal/plan/manifest"
)

// zipped takes names and contents in turn.
func zipped(t testing.TB, members ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for i := 0; i < len(members); i += 2 {
		member, err := w.CreateHeader(&zip.FileHeader{Name: members[i]})
		if err == nil {
			_, err = member.Write([]byte(members[i+1]))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// claiming makes an archive whose one member says that it unpacks to a size.
func claiming(t *testing.T, name string, size uint64) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	if _, err := w.CreateRaw(&zip.FileHeader{Name: name, UncompressedSize64: size, Method: zip.Deflate}); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestArchives(t *testing.T) {
	src, strict := ab(manifest.Layout{SkipFooter: 1}), ab(manifest.Layout{})
	strict.FailOnMissingField = true
	whole := zipped(t, "b/2.CSV", "b;a\n3;4\nend\n", "1.csv", "a,b\n1,2\nend", "__MACOSX/1.csv", "\x00", "._1.csv", "\x00", "b/", "")
	var many []string
	for i := range maxMembers + 1 {
		many = append(many, fmt.Sprint(i), "")
	}
	play(t, []readCase{
		{name: "each its own layout", src: src, path: "a.ZIP", file: whole, rows: []string{"1|2", "4|3"}},
		{name: "named extension", src: strict, path: "a.txt.zip", file: zipped(t, "x.txt", "a,b\n1,2\n"), rows: []string{"1|2"}},
		{name: "nothing to read", src: src, path: "a.zip", file: zipped(t, "x.txt", "a,b\n"), fails: `"x.txt"`},
		{name: "nested", src: src, path: "a.zip", file: zipped(t, "1.csv", "", "more.zip", whole), fails: "an archive too"},
		{name: "a field goes", src: strict, path: "a.zip", file: zipped(t, "1.csv", "a,b\n1,2\n", "2.csv", "a\n3\n"), fails: `member "2.csv": it lacks the field "b"`},
		{name: "cut off", src: src, path: "a.zip", file: whole[:len(whole)-9], fails: "cut off"},
		{name: "changed", src: src, path: "a.zip", file: strings.Replace(whole, "1,2", "1,3", 1), fails: "checksum"},
		{name: "too many", src: src, path: "a.zip", file: zipped(t, many...), fails: "limit"},
		{name: "too large", src: src, path: "a.zip", file: claiming(t, "a.csv", maxArchiveBytes+1), fails: "limit"},
		{name: "not packed after all", src: ab(manifest.Layout{Compression: manifest.Unpacked}), path: "a.gz", file: "a,b\n1,2\n", rows: []string{"1|2"}},
		{name: "bzip2 cut off", src: strict, path: "a.bz2", file: "BZh91AY&SY\xb9r\x80-", fails: "cut off"},
		{name: "xz cut off", src: strict, path: "a.xz", file: "\xfd7zXZ\x00\x00\x04\xe6\xd6\xb4F", fails: "cut off"},
	})
}
