package records

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/twmb/avro"
)

// avroValue is what the library decodes without a Go type to go by.
type avroValue = any

// avroUse is a declared path.
type avroUse struct {
	steps []string
	use   use
}

// avroPrinter spells Avro's values as Parquet's are spelled.
type avroPrinter struct {
	named map[string]*avro.SchemaNode
	uses  []avroUse
	// path leads to the value that is being printed.
	path          []string
	text, scratch []byte
	reason        string
	err           error
}

func fullName(node *avro.SchemaNode) string {
	if node.Namespace == "" || strings.Contains(node.Name, ".") {
		return node.Name
	}
	return node.Namespace + "." + node.Name
}

func isAvroNamed(node *avro.SchemaNode) bool {
	return slices.Contains([]string{"record", "error", "enum", "fixed"}, node.Type)
}

func isAvroContainer(node *avro.SchemaNode) bool {
	return slices.Contains([]string{"record", "error", "array", "map"}, node.Type)
}

// learn notes the named types, and writes each reference to one in full.
func (p *avroPrinter) learn(root *avro.SchemaNode) (err error) {
	var visit func(node *avro.SchemaNode, namespace string)
	visit = func(node *avro.SchemaNode, namespace string) {
		if isAvroNamed(node) {
			name := fullName(node)
			p.named[name], namespace = node, name[:strings.LastIndex(name, ".")+1]
		} else if p.named[namespace+node.Type] != nil {
			node.Type = namespace + node.Type
		}
		if max(node.Precision, node.Scale) > maxDecimalDigits {
			err = fmt.Errorf("%s: a decimal has more than %d digits, which is the limit; narrow it", schemaPlace, maxDecimalDigits)
		}
		for i := range node.Fields {
			visit(&node.Fields[i].Type, namespace)
		}
		for i := range node.Branches {
			visit(&node.Branches[i], namespace)
		}
		if inner := cmp.Or(node.Items, node.Values); inner != nil {
			visit(inner, namespace)
		}
	}
	visit(root, "")
	return err
}

func (p *avroPrinter) resolve(node *avro.SchemaNode) *avro.SchemaNode {
	return cmp.Or(p.named[node.Type], node)
}

// branches lists what a type can be, other than null.
func (p *avroPrinter) branches(node *avro.SchemaNode) (all []*avro.SchemaNode) {
	if node.Branches == nil {
		return []*avro.SchemaNode{p.resolve(node)}
	}
	for i, branch := range node.Branches {
		if branch.Type != "null" {
			all = append(all, p.resolve(&node.Branches[i]))
		}
	}
	return all
}

// unwrap gives the branch that a union's value took.
func (p *avroPrinter) unwrap(node *avro.SchemaNode, value avroValue) (*avro.SchemaNode, avroValue) {
	if node.Branches == nil || value == nil {
		return p.resolve(node), value
	}
	tagged, _ := value.(map[string]avroValue)
	for i := range node.Branches {
		branch := p.resolve(&node.Branches[i])
		tag := branch.Type
		if isAvroNamed(branch) {
			tag = fullName(branch)
		}
		if inner, took := tagged[tag]; took {
			return branch, inner
		}
	}
	p.err = errAvroDamaged
	return node, nil
}

func (p *avroPrinter) json(node *avro.SchemaNode, value avroValue) {
	if len(p.text) > maxRecordBytes {
		p.err = errRowTooLong
		return
	} else if len(p.path) > maxDepth {
		p.reason, value = reasonTooDeep, nil
	}
	switch v := value.(type) {
	case nil:
		p.text = append(p.text, "null"...)
	case []avroValue:
		p.text = append(p.text, '[')
		for i, item := range v {
			p.member(i, strconv.Itoa(i), false, node.Items, item)
		}
		p.text = append(p.text, ']')
	case map[string]avroValue:
		p.text = append(p.text, '{')
		for i, f := range node.Fields {
			p.member(i, f.Name, true, &node.Fields[i].Type, v[f.Name])
		}
		if node.Type == "map" {
			for i, key := range slices.Sorted(maps.Keys(v)) {
				p.member(i, key, true, node.Values, v[key])
			}
		}
		p.text = append(p.text, '}')
	default:
		var isLiteral bool
		if p.scratch, isLiteral = p.scalar(p.scratch[:0], node, value); isLiteral {
			p.text = append(p.text, p.scratch...)
		} else {
			p.text = appendString(p.text, p.scratch)
		}
	}
}

func (p *avroPrinter) member(place int, step string, keyed bool, node *avro.SchemaNode, value avroValue) {
	if place > 0 {
		p.text = append(p.text, ',')
	}
	if p.path = append(p.path, step); keyed {
		p.scratch = p.storable(p.scratch[:0], step, true)
		p.text = append(appendString(p.text, p.scratch), ':')
	}
	p.json(p.unwrap(node, value))
	p.path = p.path[:len(p.path)-1]
}

// scalar appends a value's text, and reports whether JSON takes that without quotes.
func (p *avroPrinter) scalar(dst []byte, node *avro.SchemaNode, value avroValue) (_ []byte, isLiteral bool) {
	switch v := value.(type) {
	case bool:
		return strconv.AppendBool(dst, v), true
	case int32:
		return strconv.AppendInt(dst, int64(v), 10), true
	case int64:
		return strconv.AppendInt(dst, v, 10), true
	case float32:
		return printFloat(dst, float64(v), 32), math.Abs(float64(v)) <= math.MaxFloat32
	case float64:
		return printFloat(dst, v, 64), math.Abs(v) <= math.MaxFloat64
	case *big.Rat:
		scale, _ := v.FloatPrec()
		return append(dst, v.FloatString(max(scale, node.Scale))...), true
	case string:
		return p.storable(dst, v, true), false
	case []byte:
		return p.storable(dst, string(v), false), false
	case [16]byte:
		return append(dst, uuid.UUID(v).String()...), false
	case time.Duration:
		return printClock(dst, v), false
	case time.Time:
		layout := time.RFC3339Nano
		if node.LogicalType == "date" {
			layout = time.DateOnly
		} else if strings.HasPrefix(node.LogicalType, "local-") {
			layout = time.DateOnly + "T" + timeLayout
		}
		return v.UTC().AppendFormat(dst, layout), false
	case avro.Duration:
		return printInterval(dst, v.Months, v.Days, v.Milliseconds), false
	}
	p.err = errAvroDamaged
	return dst, false
}

func (p *avroPrinter) storable(dst []byte, value string, calledText bool) []byte {
	start := len(dst)
	dst, reason := asStorable(append(dst, value...), start, calledText, p.use())
	if p.reason = cmp.Or(reason, p.reason); len(dst) > maxRecordBytes {
		p.err = errRowTooLong
	}
	return dst
}

// use is what the declared fields want of the value at the path.
func (p *avroPrinter) use() (wanted use) {
	for _, u := range p.uses {
		if len(u.steps) <= len(p.path) && slices.Equal(u.steps, p.path[:len(u.steps)]) {
			wanted = max(wanted, u.use)
		}
	}
	return wanted
}
