package bigquery

import (
	"strings"
	"testing"
)

func TestBadAddressesAreRefusedWithoutBeingRepeated(t *testing.T) {
	for address, want := range map[string]string{
		"bigquery://acme":                                         "PROJECT/DATASET",
		"bigquery:///sales":                                       "PROJECT/DATASET",
		"bigquery://acme/sales/hush":                              "PROJECT/DATASET",
		"bigquery://me:hush@acme/sales":                           "PROJECT/DATASET",
		"bigquery://acme/sales?key=hush":                          "unknown setting",
		"bigquery://acme/sales?location=":                         "such as EU",
		"bigquery://acme/sales?location=EU&location=US":           "twice",
		"bigquery://acme/sales?endpoint=":                         "loopback",
		"bigquery://acme/sales?endpoint=http://hush.invalid:80":   "loopback",
		"bigquery://acme/sales?endpoint=http://192.0.2.1:80":      "loopback",
		"bigquery://acme/sales?endpoint=http://127.0.0.1:80@hush": "loopback",
		"bigquery://acme/other":                                   "works in sales, staging",
	} {
		_, err := Open(address, Datasets{Names: []string{"staging", "sales", "sales"}})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: got %v, want %q", address, err, want)
		}
	}
}

func TestALocationThatIsNotTheDatasetsIsRefused(t *testing.T) {
	d, err := Open("bigquery://acme/sales?location=US&endpoint="+new(mock).serve(t), Datasets{})
	if err != nil {
		t.Fatal(err)
	}
	defer d.Close()
	if _, err := d.Connect(t.Context()); err == nil || !strings.Contains(err.Error(), "is in europe-west2") {
		t.Errorf("got %v", err)
	}
}
