package standalone

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	_ "github.com/duckdb/duckdb-go/v2"

	"github.com/onceload/onceload/tests/internal/harness"
)

// client runs scripts, named from the dialect's folder, in one session with the variables set.
type client func(t *testing.T, p *harness.Project, variables []variable, scripts ...string) error

type variable struct{ name, value string }

var clients = map[string]client{"duckdb": duckDB, "postgres": psql}

// duckDB hands each file whole to the engine, in a session with unhelpful settings.
func duckDB(t *testing.T, p *harness.Project, variables []variable, scripts ...string) (err error) {
	db, err := sql.Open("duckdb", p.Path("warehouse.duckdb"))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	db.SetMaxOpenConns(1)
	texts := []string{"SET TimeZone = 'Asia/Kolkata'; SET default_null_order = 'nulls_first'"}
	for _, v := range variables {
		texts = append(texts, fmt.Sprintf("SET VARIABLE %s = '%s'", v.name, strings.ReplaceAll(v.value, "'", "''")))
	}
	for _, name := range scripts {
		texts = append(texts, p.Read("sql/duckdb/"+name))
	}
	for _, text := range texts {
		if _, err := db.ExecContext(t.Context(), text); err != nil {
			return err
		}
	}
	return nil
}

func psql(t *testing.T, p *harness.Project, variables []variable, scripts ...string) error {
	args := []string{p.DB, "--no-psqlrc", "--quiet", "-v", "ON_ERROR_STOP=1"}
	if strings.HasPrefix(scripts[0], "migrations/") {
		args = append(args, "--single-transaction")
	}
	for _, v := range variables {
		args = append(args, "-v", v.name+"="+v.value, "-c", fmt.Sprintf("SET onceload.%s = '%s'", v.name, strings.ReplaceAll(v.value, "'", "''")))
	}
	for _, name := range scripts {
		args = append(args, "-f", "sql/postgres/"+name)
	}
	command := exec.CommandContext(t.Context(), harness.SharedPostgres(t).Program("psql"), args...)
	command.Dir, command.Env = p.Root, append(os.Environ(), "PGCLIENTENCODING=UTF8")
	if out, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	return nil
}

// alone is a project that only its engine's client works on.
type alone struct {
	*harness.Project
	t *testing.T
}

func (a alone) try(variables []variable, scripts ...string) error {
	return clients[a.Engine.Name](a.t, a.Project, append(variables, variable{"landing", a.Path("landing")}), scripts...)
}

func (a alone) migrate(glob string) error {
	paths, err := filepath.Glob(a.Path("sql/" + a.Engine.Name + "/migrations/" + glob))
	harness.Must(a.t, err)
	for i, path := range paths {
		paths[i] = "migrations/" + filepath.Base(path)
	}
	return a.try(nil, paths...)
}

func (a alone) load(table, file string) error {
	return a.try([]variable{{"file", file}}, table+"/stage.sql", table+"/copy.sql", table+"/merge.sql")
}

func (a alone) mustFail(err error, says string) {
	a.t.Helper()
	if err == nil || !strings.Contains(err.Error(), says) {
		a.t.Fatalf("got %v, want a failure that says %q", err, says)
	}
}
