{{define "seconds"}}timestampdiff(SECOND, TIMESTAMP_NTZ '2025-01-01', order_ts){{end}}
