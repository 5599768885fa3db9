package records

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/onceload/onceload/internal/plan/manifest"
)

type shapeKind int

const (
	scalarShape shapeKind = iota
	structShape
	listShape
	mapShape
)

// shape is a Parquet column as JSON shows it, without the wrapping groups of lists and maps.
type shape struct {
	kind shapeKind
	name []byte
	// children are a struct's fields, a list's element, or a map's key and value.
	children []*shape
	// leaves are all the stored columns beneath.
	leaves []*leaf
	// defined is the definition level from which the value is not null.
	defined int16
	// repeats is the repetition level that continues a list or map.
	repeats int16
	// opaque marks the Variant type, whose bytes are an encoding of their own.
	opaque bool
}

// shapeBuilder walks a schema in the order of its stored columns.
type shapeBuilder struct {
	schema *schema.Schema
	leaves []*leaf
	depth  int
	err    error
}

func buildShapes(s *schema.Schema) (*shape, error) {
	if s.NumColumns() > maxColumns {
		return nil, errTooManyColumns(schemaPlace)
	}
	b := &shapeBuilder{schema: s}
	return b.structOf(s.Root(), 0, 0), b.err
}

// field builds a node whose parent has the given levels.
func (b *shapeBuilder) field(node schema.Node, defined, repeats int16) *shape {
	var s *shape
	switch node.RepetitionType() {
	case parquet.Repetitions.Repeated:
		s = collection(listShape, defined, repeats, b.value(node, defined+1, repeats+1))
	case parquet.Repetitions.Optional:
		s = b.value(node, defined+1, repeats)
	default:
		s = b.value(node, defined, repeats)
	}
	s.name = []byte(manifest.Parquet.Fold(strings.ReplaceAll(strings.ToValidUTF8(node.Name(), "\uFFFD"), "\x00", `\0`)))
	return s
}

// value builds a node that itself has the given levels.
func (b *shapeBuilder) value(node schema.Node, defined, repeats int16) *shape {
	group, isGroup := node.(*schema.GroupNode)
	if !isGroup {
		return b.scalar(defined)
	}
	if b.depth++; b.depth > maxDepth {
		b.err = fmt.Errorf("%s: a column %s", schemaPlace, reasonTooDeep)
		return &shape{}
	}
	defer func() { b.depth-- }()

	if group.NumFields() == 1 && group.Field(0).RepetitionType() == parquet.Repetitions.Repeated {
		entry, isGroup := group.Field(0).(*schema.GroupNode)
		switch group.LogicalType().(type) {
		case schema.ListLogicalType:
			if isGroup && wrapsElement(entry) {
				return collection(listShape, defined, repeats, b.field(entry.Field(0), defined+1, repeats+1))
			}
			return collection(listShape, defined, repeats, b.value(group.Field(0), defined+1, repeats+1))
		case schema.MapLogicalType:
			pair := b.value(group.Field(0), defined+1, repeats+1)
			if pair.kind == structShape && len(pair.children) == 2 {
				return collection(mapShape, defined, repeats, pair.children...)
			}
			return collection(listShape, defined, repeats, pair)
		}
	}
	return b.structOf(group, defined, repeats)
}

// wrapsElement tells a list's repeated group from those of old writers, which were the element itself.
func wrapsElement(entry *schema.GroupNode) bool {
	return entry.NumFields() == 1 && entry.Field(0).RepetitionType() != parquet.Repetitions.Repeated &&
		entry.Name() != "array" && entry.Name() != entry.Parent().Name()+"_tuple"
}

func (b *shapeBuilder) scalar(defined int16) *shape {
	column := b.schema.Column(len(b.leaves))
	if t, ok := column.LogicalType().(schema.DecimalLogicalType); ok && max(t.Precision(), t.Scale()) > maxDecimalDigits {
		b.err = fmt.Errorf("%s: a decimal has more than %d digits, which is the limit; narrow it", schemaPlace, maxDecimalDigits)
	}
	l := &leaf{column: column, spelling: spellingOf(column)}
	b.leaves = append(b.leaves, l)
	return &shape{kind: scalarShape, defined: defined, leaves: []*leaf{l}}
}

func (b *shapeBuilder) structOf(group *schema.GroupNode, defined, repeats int16) *shape {
	s := &shape{kind: structShape, defined: defined}
	_, s.opaque = group.LogicalType().(schema.VariantLogicalType)
	for i := range group.NumFields() {
		s.add(b.field(group.Field(i), defined, repeats))
	}
	if len(s.leaves) == 0 && b.err == nil {
		b.err = errors.New(schemaPlace + ": the file or one of its structs has no columns; write it again with some")
	}
	return s
}

func collection(kind shapeKind, defined, repeats int16, children ...*shape) *shape {
	s := &shape{kind: kind, defined: defined, repeats: repeats + 1}
	for _, child := range children {
		s.add(child)
	}
	return s
}

func (s *shape) add(child *shape) {
	s.children = append(s.children, child)
	s.leaves = append(s.leaves, child.leaves...)
}

// at follows the steps of a path. It stops early at an opaque value, and is nil if there is no such path.
func (s *shape) at(steps []string) *shape {
	if len(steps) == 0 || s.opaque {
		return s
	}
	switch s.kind {
	case structShape:
		for _, child := range s.children {
			if string(child.name) == steps[0] {
				return child.at(steps[1:])
			}
		}
	case listShape:
		if _, err := strconv.ParseUint(steps[0], 10, 32); err == nil {
			return s.children[0].at(steps[1:])
		}
	case mapShape:
		return s.children[1].at(steps[1:])
	case scalarShape:
	}
	return nil
}

// declare marks the leaves of a declared field, and reports whether they can all be shown as text.
func (s *shape) declare(wanted use) bool {
	if s.kind == scalarShape {
		s.leaves[0].use = max(s.leaves[0].use, wanted)
	}
	for _, child := range s.children {
		if !child.declare(wanted) {
			return false
		}
	}
	return !s.opaque
}

func (s *shape) storedType() string {
	if s.kind != scalarShape {
		return nested
	}
	l := s.leaves[0]
	switch t := l.column.LogicalType().(type) {
	case schema.DecimalLogicalType:
		return fmt.Sprintf("decimal(%d,%d)", t.Precision(), t.Scale())
	case schema.Float16LogicalType:
		return "float"
	}
	switch physical := l.column.PhysicalType(); {
	case l.spelling == asText:
		return "string"
	case l.spelling == asBinary:
		return Binary
	case physical == parquet.Types.Float || physical == parquet.Types.Double:
		return "float"
	}
	return ""
}
