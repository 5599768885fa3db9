package spark

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestTheServerGetsItsOwnNameForTheWorkPlace(t *testing.T) {
	a := address{work: t.TempDir(), serverWork: "s3a://bucket/work/"}
	folder, err := a.newFolder(t.Context(), nil, "rows")
	if want := (localFolder{filepath.Join(a.work, "rows"), "s3a://bucket/work/rows"}); err != nil || folder != want {
		t.Fatalf("%+v, %v", folder, err)
	}
}

func TestTheDefaultWorkPlaceIsPrivate(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	folder, err := new(address).newFolder(t.Context(), nil, "rows")
	if err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(folder.(localFolder).path); err != nil || info.Mode().Perm() != 0o700 {
		t.Fatalf("%v, %v", info, err)
	}
}

func TestABucketAsWorkPlace(t *testing.T) {
	for name, value := range map[string]string{
		"AWS_ACCESS_KEY_ID": "id", "AWS_SECRET_ACCESS_KEY": "secret", "AWS_EC2_METADATA_DISABLED": "true", "AWS_CONFIG_FILE": os.DevNull, "AWS_PROFILE": "",
	} {
		t.Setenv(name, value)
	}
	requests := make(chan string, 10)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); r.Method != http.MethodHead {
			requests <- strings.TrimSpace(r.Method + " " + r.URL.Path + " " + string(body))
		}
	}))
	defer server.Close()
	a, err := parseAddress("sc://h/s?work=" + url.QueryEscape("s3://lake/work?region=r&use_path_style=true&endpoint="+server.URL))
	if err != nil {
		t.Fatal(err)
	}
	folder, err := a.newFolder(t.Context(), nil, "rows")
	if err == nil {
		err = folder.Put(t.Context(), "1.parquet", []byte("content"))
	}
	if err != nil || folder.OnServer() != "s3a://lake/work/rows" {
		t.Fatalf("%+v, %v", folder, err)
	}
	folder.Remove(t.Context())
	if got := []string{<-requests, <-requests}; !slices.Equal(got, []string{"PUT /lake/work/rows/1.parquet content", "DELETE /lake/work/rows/1.parquet"}) {
		t.Error(got)
	}
}
