package harness

import (
	"crypto/rand"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/onceload/onceload/internal/testkit/testserver"
)

// Engine is a kind of database that tests run on.
type Engine struct {
	Name string // its dialect
	// Attach gives the project an empty database for the length of the test, by setting its DB and, if need be, Env.
	Attach func(t T, p *Project)
}

var (
	// DuckDB keeps its database in the project's folder.
	DuckDB = Engine{Name: "duckdb", Attach: func(_ T, p *Project) { p.DB = "duckdb:warehouse.duckdb" }}

	// Postgres has a database for each project, on a server that the package's tests share.
	Postgres = Engine{Name: "postgres", Attach: func(t T, p *Project) { PostgresOn(SharedPostgres(t)).Attach(t, p) }}

	// Spark has a schema for each project, on the server that scripts/with-spark has started.
	Spark = Engine{Name: "spark", Attach: func(t T, p *Project) {
		server := os.Getenv("ONCELOAD_TEST_SPARK")
		if server == "" {
			t.Fatalf("ONCELOAD_TEST_SPARK is not set; run this under scripts/with-spark")
		}
		p.DB = server + "/test_" + strings.ToLower(rand.Text())
	}}

	// Redshift has a database for each project, on a PostgreSQL server that has Redshift's functions.
	Redshift = Engine{Name: "redshift", Attach: func(t T, p *Project) {
		server, err := sharedRedshift()
		Must(t, err)
		url, drop, err := server.NewDatabase(t.Context())
		Must(t, err)
		t.Cleanup(func() { Must(t, drop()) })
		p.DB = url
	}}

	// BigQuery has a dataset for each project, on the emulator that scripts/with-bigquery has started.
	BigQuery = Engine{Name: "bigquery", Attach: func(t T, p *Project) {
		server := os.Getenv("ONCELOAD_TEST_BIGQUERY")
		if server == "" {
			t.Fatalf("ONCELOAD_TEST_BIGQUERY is not set; run this under scripts/with-bigquery")
		}
		dataset := "test_" + strings.ToLower(rand.Text())
		p.DB = "bigquery://test/" + dataset + "?endpoint=" + server
		p.Write("onceload.yaml", p.Read("onceload.yaml")+"schema: "+dataset+"\nstaging_schema: "+dataset+"\n")
	}}

	// Engines are those that the cases and the property tests run on.
	Engines = chosenEngines()
)

func chosenEngines() []Engine {
	if OnAccount || os.Getenv("ONCELOAD_TEST_ENGINE") == "standin" {
		return []Engine{SnowflakeUploaded}
	}
	for _, engine := range []Engine{Spark, Redshift} {
		if os.Getenv("ONCELOAD_TEST_ENGINE") == engine.Name {
			return []Engine{engine}
		}
	}
	return []Engine{DuckDB, Postgres}
}

// PostgresOn is the engine for a test that needs a server of its own, as to stop it.
func PostgresOn(server *testserver.Postgres) Engine {
	return Engine{Name: "postgres", Attach: func(t T, p *Project) {
		url, drop, err := server.NewDatabase(t.Context())
		Must(t, err)
		t.Cleanup(func() { Must(t, drop()) })
		p.DB = url
	}}
}

// SharedPostgres is the server behind the Postgres engine.
func SharedPostgres(t T) *testserver.Postgres {
	t.Helper()
	server, err := sharedPostgres()
	Must(t, err)
	return server
}

var sharedPostgres = sync.OnceValues(func() (*testserver.Postgres, error) {
	server, err := testserver.StartPostgres()
	if err == nil {
		atExit(server.Close)
	}
	return server, err
})

var sharedRedshift = sync.OnceValues(func() (testserver.Redshift, error) {
	server, err := testserver.StartRedshift()
	if err == nil {
		atExit(server.Close)
	}
	return server, err
})

// EachEngine runs test as one parallel subtest for each engine.
func EachEngine(t *testing.T, test func(t *testing.T, engine Engine)) {
	t.Helper()
	for _, engine := range Engines {
		t.Run(engine.Name, func(t *testing.T) {
			t.Parallel()
			test(t, engine)
		})
	}
}
