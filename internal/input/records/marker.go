package records

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/big"
	"path"
	"regexp"
	"strings"

	"github.com/onceload/onceload/internal/plan/manifest"
)

const (
	maxMarkerBytes = 16 << 20
	markerShape    = `write it as {"kind": "snapshot", "files": [{"table": "orders", "path": "orders/1.csv", "rows": 10}]}`
)

// markerDocument is a marker as delivered, with Rows still in any notation.
type markerDocument struct {
	Kind  string       `json:"kind"`
	Files []markerFile `json:"files"`
}

type markerFile struct {
	Table string      `json:"table"`
	Path  string      `json:"path"`
	Rows  json.Number `json:"rows"`
}

// ReadMarker validates a marker and returns it as compact JSON with only the keys kind
// and files, and in each file table, path and rows.
func ReadMarker(r io.Reader) ([]byte, error) {
	unpacked, err := unpack("", r, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = unpacked.Close() }()
	var marker markerDocument
	out := &output{src: manifest.Source{Format: manifest.JSON}}
	err = readText(out, unpacked, func(_ *output, w *window) error {
		for !w.final() && len(w.text()) <= maxMarkerBytes {
			if err := w.extend(); err != nil {
				return err
			}
		}
		if len(w.text()) > maxMarkerBytes {
			return fmt.Errorf("the marker is larger than %d MiB, which is the limit; list fewer files in it", maxMarkerBytes>>20)
		}
		return explainMarkerError(w, json.Unmarshal(w.text(), &marker))
	})
	if err != nil {
		return nil, err
	}
	if !isMarkerText(marker.Kind) {
		return nil, errors.New("kind: the marker has none; " + markerShape)
	}
	if marker.Files == nil {
		return nil, errors.New("files: the marker has no such list; " + markerShape)
	}
	listed := map[[2]string]bool{}
	for i := range marker.Files {
		file := &marker.Files[i]
		if err := file.normalize(); err != nil {
			return nil, fmt.Errorf("files[%d].%w", i, err)
		}
		key := [2]string{file.Table, file.Path}
		if listed[key] {
			return nil, fmt.Errorf("files[%d]: the same table and path are listed before; list each file once", i)
		}
		listed[key] = true
	}
	return json.Marshal(marker)
}

func explainMarkerError(w *window, err error) error {
	if err == nil {
		return nil
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s: the marker is cut off or is not valid JSON; %s", w.place(max(int(syntax.Offset)-1, 0)), markerShape)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return fmt.Errorf("%s: the value has the wrong type; %s", wrong.Field, markerShape)
	}
	return errors.New("the marker has another shape; " + markerShape)
}

// smallNumber keeps huge exponents, which take long to expand, from math/big.
var smallNumber = regexp.MustCompile(`^[0-9.]{1,40}([eE][-+]?[0-9]{1,2})?$`)

func (f *markerFile) normalize() error {
	if !isMarkerText(f.Table) {
		return errors.New("table: no table is named; " + markerShape)
	}
	if f.Path = path.Clean(f.Path); !isMarkerText(f.Path) || f.Path == "." || !fs.ValidPath(f.Path) {
		return errors.New("path: this is no path under the landing place; write it as orders/1.csv")
	}
	if smallNumber.MatchString(string(f.Rows)) {
		if rows, ok := new(big.Rat).SetString(string(f.Rows)); ok && rows.IsInt() && rows.Num().IsInt64() {
			f.Rows = json.Number(rows.Num().String())
			return nil
		}
	}
	return errors.New("rows: this is not a whole number from 0 up; give the file's number of data rows")
}

func isMarkerText(s string) bool { return s != "" && !strings.ContainsRune(s, 0) }
