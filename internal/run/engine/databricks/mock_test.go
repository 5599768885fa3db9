package databricks

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/apache/thrift/lib/go/thrift"
)

// mock answers the driver's Thrift calls as it is told to. It understands no SQL.
type mock struct {
	*httptest.Server
	sync.Mutex
	answer func(statement string) reply
	// log has each request in order, and uploads each file's content.
	log      []string
	uploads  [][]byte
	settings map[string]string
}

// reply is one row, a count of changed rows or an error.
type reply struct {
	row      []cell
	changed  int64
	staging  bool
	failure  string
	sqlState string
}

type cell struct {
	thriftType int32
	text       string
}

const (
	stringType, timestampType, decimalType, dateType = 7, 8, 15, 17
	finished, failed                                 = 2, 5
	protocolVersion                                  = 42248
)

func newMock(t *testing.T, answer func(m *mock, statement string) reply) (*mock, *DB) {
	m := &mock{settings: map[string]string{}}
	m.answer = func(statement string) reply { return answer(m, statement) }
	m.Server = httptest.NewServer(m)
	t.Cleanup(m.Close)
	d, err := Open("databricks://token:hunter2@" + strings.TrimPrefix(m.URL, "http://") + "/sql/1.0/warehouses/w?catalog=lake&schema=sales&use_ssl=false")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = d.Close() })
	return m, d
}

func (m *mock) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.Lock()
	defer m.Unlock()
	switch {
	case r.URL.Path != "/sql/1.0/warehouses/w":
		m.log = append(m.log, r.Method+" "+r.URL.Path)
		if content, _ := io.ReadAll(r.Body); r.Method == http.MethodPut {
			m.uploads = append(m.uploads, content)
		}
	case r.Header.Get("Authorization") != "Bearer hunter2":
		w.WriteHeader(http.StatusUnauthorized)
	default:
		ctx, p := r.Context(), thrift.NewTBinaryProtocolConf(thrift.NewStreamTransport(r.Body, w), nil)
		method, _, sequence, _ := p.ReadMessageBegin(ctx)
		response := m.call(method, m.readRequest(ctx, p))
		_ = p.WriteMessageBegin(ctx, method, thrift.REPLY, sequence)
		record{0: response}.write(ctx, p)
		_ = p.Flush(ctx)
	}
}

// readRequest gives a statement's text, and notes a session's settings.
func (m *mock) readRequest(ctx context.Context, p thrift.TProtocol) (statement string) {
	_, _, _, _ = p.ReadFieldBegin(ctx)
	for {
		switch _, kind, id, err := p.ReadFieldBegin(ctx); {
		case err != nil || kind == thrift.STOP:
			return statement
		case id == 2 && kind == thrift.STRING:
			statement, _ = p.ReadString(ctx)
		case id == 4 && kind == thrift.MAP:
			_, _, size, _ := p.ReadMapBegin(ctx)
			for range size {
				key, _ := p.ReadString(ctx)
				m.settings[key], _ = p.ReadString(ctx)
			}
		default:
			_ = p.Skip(ctx, kind)
		}
	}
}

func (m *mock) call(method, statement string) record {
	ok, id := record{1: number(0)}, record{1: text("0123456789abcdef"), 2: text("0123456789abcdef")}
	switch method {
	case "OpenSession":
		return record{1: ok, 2: number(protocolVersion), 3: record{1: id}}
	case "ExecuteStatement":
	default:
		return record{1: ok}
	}
	m.log = append(m.log, strings.TrimSpace(statement))
	r := m.answer(statement)
	status := record{1: ok, 2: number(finished), 11: long(r.changed)}
	if r.failure != "" {
		status = record{1: ok, 2: number(failed), 3: text(r.sqlState), 1281: text(r.failure)}
	}
	var described, columns list
	for i, c := range r.row {
		described = append(described, record{1: text(fmt.Sprint("c", i)), 2: record{1: list{record{1: record{1: number(c.thriftType)}}}}, 3: number(i + 1)})
		columns = append(columns, record{7: record{1: list{text(c.text)}, 2: text("\x00")}})
	}
	return record{1: ok, 2: record{1: id, 2: number(0), 3: flag(true)}, 1281: record{
		1: status,
		2: record{1: ok, 2: record{1: described}, 1287: flag(r.staging)},
		3: record{1: ok, 2: flag(false), 3: record{1: long(0), 2: list{}, 3: columns}},
		4: record{1: ok},
	}}
}

// value is a Thrift value. The driver's generated types are internal to it.
type value interface {
	kind() thrift.TType
	write(context.Context, thrift.TProtocol)
}

type (
	record map[int16]value
	list   []value
	text   string
	number int32
	long   int64
	flag   bool
)

func (record) kind() thrift.TType { return thrift.STRUCT }
func (list) kind() thrift.TType   { return thrift.LIST }
func (text) kind() thrift.TType   { return thrift.STRING }
func (number) kind() thrift.TType { return thrift.I32 }
func (long) kind() thrift.TType   { return thrift.I64 }
func (flag) kind() thrift.TType   { return thrift.BOOL }

func (v text) write(ctx context.Context, p thrift.TProtocol)   { _ = p.WriteString(ctx, string(v)) }
func (v number) write(ctx context.Context, p thrift.TProtocol) { _ = p.WriteI32(ctx, int32(v)) }
func (v long) write(ctx context.Context, p thrift.TProtocol)   { _ = p.WriteI64(ctx, int64(v)) }
func (v flag) write(ctx context.Context, p thrift.TProtocol)   { _ = p.WriteBool(ctx, bool(v)) }

func (v record) write(ctx context.Context, p thrift.TProtocol) {
	for id, field := range v {
		_ = p.WriteFieldBegin(ctx, "", field.kind(), id)
		field.write(ctx, p)
	}
	_ = p.WriteFieldStop(ctx)
}

func (v list) write(ctx context.Context, p thrift.TProtocol) {
	kind := thrift.TType(thrift.STRUCT)
	if len(v) > 0 {
		kind = v[0].kind()
	}
	_ = p.WriteListBegin(ctx, kind, len(v))
	for _, item := range v {
		item.write(ctx, p)
	}
}
