# A log without a key: each row of each file, once.
table: clicks
write: append
source:
  path: clicks/**/*.jsonl
  format: json
columns:
  - {name: clicked_at, type: timestamp, from: ts, format: epoch_s}
  - {name: page, type: string}
  - {name: origin, type: string, value: web}
