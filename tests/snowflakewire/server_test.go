package snowflakewire

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/onceload/onceload/internal/testkit/standin"
	"github.com/onceload/onceload/tests/internal/harness"
)

// server speaks as much of Snowflake's protocol as the vendor's driver needs, and has the stand-in run the statements.
type server struct {
	sync.Mutex
	db       *sql.DB
	stage    string
	sessions map[string]*sql.Conn
	// logins and statements are those since the last call of traffic.
	logins     int
	statements []string
	// intruder is a script that another session runs at the next upload.
	intruder string
	// answers has the results of the statements that the stand-in lacks, by a part of their text. Each starts with the columns' names.
	answers map[string][][]string
}

func newProject(t *testing.T) (*harness.Project, *server) {
	t.Helper()
	s := &server{stage: t.TempDir(), sessions: map[string]*sql.Conn{}}
	p := harness.NewProject(t, harness.Engine{Name: "snowflake", Attach: func(_ harness.T, p *harness.Project) {
		connector, err := standin.Open(filepath.Join(t.TempDir(), "standin.duckdb"), p.Path("landing"))
		harness.Must(t, err)
		s.db = sql.OpenDB(connector)
		s.db.SetMaxIdleConns(0)
		listener := httptest.NewServer(s)
		t.Cleanup(func() { listener.Close(); harness.Must(t, s.db.Close()) })
		p.DB = "snowflake://user:s3cr3t@" + listener.Listener.Addr().String() + "/db/public?account=test&protocol=http&disableOCSPChecks=true"
		p.Env = append(p.Env, "HOME="+t.TempDir())
	}})
	return p, s
}

func (s *server) traffic() (logins int, statements []string) {
	s.Lock()
	defer s.Unlock()
	logins, statements, s.logins, s.statements = s.logins, s.statements, 0, nil
	return logins, statements
}

type response struct {
	Success bool   `json:"success"`
	Code    string `json:"code,omitempty"`
	Message string `json:"message,omitempty"`
	Data    data   `json:"data"`
}

type data struct {
	Token     string      `json:"token,omitempty"`
	Format    string      `json:"queryResultFormat,omitempty"`
	Columns   []column    `json:"rowtype,omitempty"`
	Rows      [][]*string `json:"rowset,omitempty"`
	Total     int         `json:"total,omitempty"`
	Kind      int         `json:"statementTypeId,omitempty"`
	Command   string      `json:"command,omitempty"`
	Sources   []string    `json:"src_locations,omitempty"`
	Packed    string      `json:"sourceCompression,omitempty"`
	StageInfo *stageInfo  `json:"stageInfo,omitempty"`
}

type column struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

type stageInfo struct {
	Type     string `json:"locationType"`
	Location string `json:"location"`
}

type request struct {
	SQL      string `json:"sqlText"`
	Bindings map[string]struct {
		Type  string
		Value *string
	}
}

func (s *server) duringUpload(script string) {
	s.Lock()
	defer s.Unlock()
	s.intruder = script
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.Lock()
	defer s.Unlock()
	var out response
	var err error
	token := strings.TrimSuffix(strings.TrimPrefix(r.Header.Get("Authorization"), `Snowflake Token="`), `"`)
	switch r.URL.Path {
	case "/session/v1/login-request":
		s.logins++
		out.Data.Token = strconv.Itoa(len(s.sessions))
		s.sessions[out.Data.Token], err = s.db.Conn(context.Background())
	case "/session":
		err = s.sessions[token].Close()
	case "/queries/v1/query-request":
		var query request
		if err = json.NewDecoder(r.Body).Decode(&query); err == nil {
			s.statements = append(s.statements, strings.TrimSpace(query.SQL))
			out.Data, err = s.execute(r.Context(), s.sessions[token], query)
		}
	default:
		err = errors.New("unexpected request for " + r.URL.Path)
		s.statements = append(s.statements, err.Error())
	}
	if out.Success = err == nil; err != nil {
		out.Code, out.Message = "100132", err.Error()
	}
	_ = json.NewEncoder(w).Encode(out) // the client reports a broken answer
}

var (
	put      = regexp.MustCompile(`^PUT 'file://(.*)' @onceload_uploads/(\S+) `)
	copyFrom = regexp.MustCompile(`^COPY INTO (?s:.*) FROM @onceload_uploads/(\S+)\)`)
)

func (s *server) execute(ctx context.Context, conn *sql.Conn, query request) (data, error) {
	text := strings.TrimSpace(query.SQL)
	for part, answer := range s.answers {
		if strings.Contains(text, part) {
			return canned(answer), nil
		}
	}
	// The driver itself copies the file to the stage, and COPY reads only what it finds there.
	if m := put.FindStringSubmatch(text); m != nil {
		if script := s.intruder; script != "" {
			s.intruder = ""
			if _, err := s.db.ExecContext(ctx, script); err != nil {
				return data{}, err
			}
		}
		folder := filepath.Join(s.stage, m[2])
		return data{Command: "UPLOAD", Sources: []string{m[1]}, Packed: "gzip", StageInfo: &stageInfo{"LOCAL_FS", folder}}, os.MkdirAll(folder, 0o700)
	}
	if m := copyFrom.FindStringSubmatch(text); m != nil {
		files, _ := filepath.Glob(filepath.Join(s.stage, m[1], "*")) // fails only for a malformed pattern
		for _, file := range files {
			if _, err := conn.ExecContext(ctx, fmt.Sprintf("PUT 'file://%s' @onceload_uploads/%s AUTO_COMPRESS = FALSE", file, m[1])); err != nil {
				return data{}, err
			}
		}
	}
	args := make([]any, len(query.Bindings))
	for i := range args {
		if binding := query.Bindings[strconv.Itoa(i+1)]; binding.Type == "FIXED" {
			args[i], _ = strconv.ParseInt(*binding.Value, 10, 64) // the driver has printed it
		} else if binding.Value != nil {
			args[i] = *binding.Value
		}
	}
	rows, err := conn.QueryContext(context.WithoutCancel(ctx), text, args...)
	if err != nil {
		return data{}, err
	}
	defer rows.Close()
	out, err := encode(rows)
	if strings.HasPrefix(text, "UPDATE") {
		out.Kind = updateStatement
	}
	return out, err
}

// updateStatement has the driver take the result for a count of rows.
const updateStatement = 0x3200

func canned(answer [][]string) data {
	out := data{Format: "json", Total: len(answer) - 1}
	for _, name := range answer[0] {
		out.Columns = append(out.Columns, column{name, "text"})
	}
	for _, row := range answer[1:] {
		var cells []*string
		for _, cell := range row {
			cells = append(cells, &cell)
		}
		out.Rows = append(out.Rows, cells)
	}
	return out
}

func encode(rows *sql.Rows) (data, error) {
	out := data{Format: "json"}
	types, err := rows.ColumnTypes()
	for _, c := range types {
		out.Columns = append(out.Columns, column{c.Name(), strings.ToLower(cmp.Or(c.DatabaseTypeName(), "text"))})
	}
	for err == nil && rows.Next() {
		values, into, cells := make([]any, len(types)), make([]any, len(types)), make([]*string, len(types))
		for i := range values {
			into[i] = &values[i]
		}
		err = rows.Scan(into...)
		for i, value := range values {
			if value != nil {
				cells[i] = new(onWire(value, out.Columns[i].Type))
			}
		}
		out.Rows, out.Total = append(out.Rows, cells), out.Total+1
	}
	return out, errors.Join(err, rows.Err())
}

func onWire(value any, kind string) string {
	const secondsInDay, utc = 86400, " 1440"
	switch v := value.(type) {
	case bool:
		return map[bool]string{true: "1", false: "0"}[v]
	case time.Time:
		if kind == "date" {
			return fmt.Sprint(v.Unix() / secondsInDay)
		}
		return fmt.Sprintf("%d.%09d%s", v.Unix(), v.Nanosecond(), map[string]string{"timestamp_tz": utc}[kind])
	}
	return fmt.Sprint(value)
}
