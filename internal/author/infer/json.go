package infer

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/onceload/onceload/internal/input/records"
	"github.com/onceload/onceload/internal/plan/manifest"
)

// An object that is deeper or has more keys stays whole, in a json column.
const (
	deepest  = 3
	mostKeys = 50
)

func (s *survey) readJSON(ctx context.Context, f openSample) error {
	if s.Records == "" && s.rows == 0 {
		if s.Records = findRecords(ctx, f, s.Layout); s.Records != "" {
			s.guesses["records"] = "the file is one document, and this is its longest array; from: ../name reads a field beside it"
		}
	}
	return s.scan(ctx, f, s.source(), func(row *records.Row) { s.seeObject(s.root, row.Extra, 0) })
}

// eachMember takes valid JSON, and visits an object's members in the order written.
func eachMember(object []byte, visit func(key string, value json.RawMessage)) {
	decoder := json.NewDecoder(bytes.NewReader(object))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		var key json.Token
		var value json.RawMessage
		if key, err = decoder.Token(); err == nil {
			err = decoder.Decode(&value)
		}
		if name, ok := key.(string); ok && err == nil {
			visit(name, value)
		}
	}
}

// findRecords gives the path of the longest array of objects, if the file is one document that has no id of its own.
func findRecords(ctx context.Context, f openSample, layout manifest.Layout) (path string) {
	var document []byte
	_, err := records.Read(ctx, manifest.Source{Format: manifest.JSON, Layout: layout}, f.name, f.input(), func(row *records.Row) error {
		if document = bytes.Clone(row.Extra); row.Number > 1 || row.Error != "" {
			return io.EOF
		}
		return nil
	})
	if extension, _ := manifest.Extensions(f.name); err != nil || document == nil || strings.HasSuffix(extension, "l") {
		return ""
	}
	longest := 0
	var search func(prefix string, object []byte)
	search = func(prefix string, object []byte) {
		eachMember(object, func(key string, value json.RawMessage) {
			switch {
			case prefix == "" && key == "id":
				path, longest = "", len(document)
			case notPath.MatchString(key) || strings.Contains(key, "."):
			case bytes.HasPrefix(value, []byte("[{")) && len(value) > longest:
				path, longest = prefix+key, len(value)
			case value[0] == '{' && strings.Count(prefix, ".") < deepest:
				search(prefix+key+".", value)
			}
		})
	}
	search("", document)
	// A top-level array of one record has no such path.
	layout.Records = path
	_, err = records.Read(ctx, manifest.Source{Format: manifest.JSON, Layout: layout}, f.name, f.input(), func(*records.Row) error { return io.EOF })
	if !errors.Is(err, io.EOF) {
		return ""
	}
	return path
}

func (s *survey) seeObject(parent *field, object []byte, depth int) {
	eachMember(object, func(key string, value json.RawMessage) {
		if depth == 0 && len(parent.children) > maxColumns && parent.index[key] == nil {
			return
		}
		if depth > 0 && (parent.whole || len(parent.children) > mostKeys || strings.Contains(key, ".") || notPath.MatchString(key)) {
			parent.whole = true
			return
		}
		name := key
		if depth > 0 {
			name = parent.name + "." + key
		}
		f := parent.child(key, name)
		if depth == 0 && notPath.MatchString(key) {
			f.leftOut = "from cannot spell its name"
		}
		if f.lastRow == s.rows {
			f.leftOut = "a record has it twice"
		}
		f.lastRow = s.rows
		s.seeJSON(f, value, depth)
	})
}

func (s *survey) seeJSON(f *field, value json.RawMessage, depth int) {
	switch value[0] {
	case 'n':
	case '[':
		f.whole = true
		s.seeArray(f, value)
	case '{':
		f.object, f.whole = true, f.whole || depth+1 >= deepest
		s.seeObject(f, value, depth+1)
	case '"':
		var text string
		_ = json.Unmarshal(value, &text) // the reader has validated it
		f.quoted = true
		s.see(f, text)
	default:
		s.see(f, string(value))
	}
}

// leaves lists the fields that become columns.
func (f *field) leaves() (all []*field) {
	for _, child := range f.children {
		switch {
		case child.leftOut == "" && child.object && !child.whole && child.count == 0 && len(child.children) > 0:
			all = slices.Concat(all, child.leaves())
			continue
		case child.whole || child.object:
			child.stored = "json"
		}
		all = append(all, child)
	}
	return all
}
