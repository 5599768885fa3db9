//go:build !standin

package snowflake

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/snowflakedb/gosnowflake/v2"
)

// These tests only read addresses. None makes a connector.

func write(t *testing.T, file string, content []byte) string {
	t.Helper()
	if err := os.WriteFile(file, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestAnAddressOrANamedConnectionSignsInQuietlyWithAKey(t *testing.T) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	encoded, _ := x509.MarshalPKCS8PrivateKey(key)
	home := t.TempDir()
	t.Setenv("SNOWFLAKE_HOME", home)
	file := write(t, filepath.Join(home, "key.p8"), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded}))
	write(t, filepath.Join(home, "connections.toml"), []byte("[prod]\naccount = 'org-acct'\nuser = 'loader'\ndatabase = 'db'\nschema = 's'\n"+
		"warehouse = 'wh'\nprivate_key_file = '"+file+"'\n"))

	for _, address := range []string{"snowflake://loader@org-acct/db/s?warehouse=wh&private_key_file=" + file, "snowflake://prod"} {
		c, err := configure(address)
		if err != nil {
			t.Fatalf("%s: %v", address, err)
		}
		got := strings.Join([]string{c.User, c.Host, c.Database, c.Schema, c.Warehouse, *c.Params["query_tag"], *c.Params["client_telemetry_enabled"]}, " ")
		if got != "loader org-acct.snowflakecomputing.com db s wh onceload false" || c.Authenticator != gosnowflake.AuthTypeJwt || !key.Equal(c.PrivateKey) {
			t.Errorf("%s gives %s, with %v", address, got, c.Authenticator)
		}
	}
	for _, name := range quiet {
		if os.Getenv(name) != "true" {
			t.Errorf("%s is not set", name)
		}
	}
}

func TestErrorsShowNoSecretOrValue(t *testing.T) {
	for _, address := range []string{"snowflake://u:hunter2@", "snowflake://u:hunter2@acct", "snowflake://u:hunter2%zz@acct/db/s", "snowflake://u@a/d/s?private_key_file=hunter2"} {
		if _, err := configure(address); err == nil || strings.Contains(err.Error(), "hunter2") || strings.Contains(err.Error(), "%zz") {
			t.Errorf("%s: %v", address, err)
		}
	}
	if got := new(DB).Explain(errors.New("100038 (22018): Numeric value 'hunter2' is not recognized")); strings.Contains(got.Message, "hunter2") {
		t.Error(got.Message)
	}
}

func TestARefusalIsFoundInAnyWording(t *testing.T) {
	for _, text := range []string{
		"JavaScript execution error: Uncaught onceload: no\nway [refused] in ONCELOAD_FAIL at 'throw 'onceload: ' + MESSAGE + ' [refused]';'",
		"the function raised \"onceload: no\nway [refused]\" on line 2",
		"JavaScript execution error: Uncaught onceload: no\nway in ONCELOAD_FAIL at 'throw 'onceload: ' + MESSAGE;'",
	} {
		if got := new(DB).Explain(errors.New(text)).Message; got != "onceload: no\nway" {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func TestANamedConnectionPassesOnEveryKey(t *testing.T) {
	home := t.TempDir()
	t.Setenv("SNOWFLAKE_HOME", home)
	token := write(t, filepath.Join(home, "token"), []byte("t"))
	write(t, filepath.Join(home, "connections.toml"), []byte(`[default]
account = 'acct'
username = 'loader'
database = 'db'
schema = 's'
host = 'private.example'
port = 8443
authenticator = 'PROGRAMMATIC_ACCESS_TOKEN'
proxy_host = 'proxy.example'
proxy_port = 3128
oauth_client_id = 'client'
workload_identity_provider = 'OIDC'
query_tag = 'ours'
token_file_path = '`+token+"'"))
	c, err := configure("snowflake://")
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprintln(c.User, c.Host, c.Port, c.ProxyHost, c.ProxyPort, c.OauthClientID, c.WorkloadIdentityProvider, *c.Params["query_tag"], c.TokenFilePath == token)
	if got != "loader private.example 8443 proxy.example 3128 client OIDC ours true\n" || c.Authenticator != gosnowflake.AuthTypePat {
		t.Errorf("got %s with %v", got, c.Authenticator)
	}
}
