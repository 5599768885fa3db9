package spark

import (
	"strings"
	"testing"
)

func TestAddresses(t *testing.T) {
	for text, want := range map[string]address{
		"sc://host/sales":              {server: "host:15002", schema: "sales", user: "onceload"},
		"sc://[::1]:443/lake.sales":    {server: "[::1]:443", schema: "lake.sales", user: "onceload"},
		"sc://h/s?token=t&user_id=ann": {server: "h:15002", schema: "s", user: "ann", token: "t"},
		"sc://h/s?work=s3://b/w":       {server: "h:15002", schema: "s", user: "onceload", work: "s3://b/w", serverWork: "s3a://b/w"},
		"sc://h/s?use_ssl=true&work=/mnt/w&work_on_server=s3a://b/w": {
			server: "h:15002", schema: "s", user: "onceload", secure: true, work: "/mnt/w", serverWork: "s3a://b/w",
		},
	} {
		if got, err := parseAddress(text); err != nil || *got != want {
			t.Errorf("%s gives %+v, %v", text, got, err)
		}
	}
}

func TestBadAddressesKeepTheirSecret(t *testing.T) {
	for text, want := range map[string]string{
		"sc://h:1":                             "sc://HOST:PORT/SCHEMA",
		"sc://h:1/;token=hunter2":              "after a ?",
		"sc://h:1/s;token=hunter2":             "after a ?",
		"sc://ann:hunter2@h/s":                 "sc://HOST:PORT/SCHEMA",
		"sc://h/s?token=hunter2%zz":            "sc://HOST:PORT/SCHEMA",
		"sc://h/a`b?token=hunter2":             "sc://HOST:PORT/SCHEMA",
		"sc://h/s?tokn=hunter2":                "it takes work",
		"sc://h/s?token=a&hunter2":             "it takes work",
		"sc://h/s?use_ssl=hunter2":             "true or false",
		"sc://h/s?work=s3://k:hunter2@b/w":     "must be a folder",
		"sc://h/s?work=azblob://hunter2":       "abfss",
		"sc://h/s?work_on_server=s3://hunter2": "needs work",
	} {
		if _, err := parseAddress(text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gives %v", text, err)
		}
	}
}
