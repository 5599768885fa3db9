// Package templates holds every line of SQL that onceload generates or runs.
//
// scripts/ has one template for each generated file, shared/ the parts that they are made of, a
// folder for each dialect what differs there, and runner/ the queries by which commands read the ledger.
package templates

import "embed"

// FS is the template files. Their names and contents are no stable interface.
//
//go:embed */*.tmpl */*/*.tmpl
var FS embed.FS
