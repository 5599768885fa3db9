# A product catalogue from Debezium's change events, with or without their payload wrapper.
table: products
description: The catalogue as the source database has it.
source:
  path: products/*.jsonl
  format: json
  quoted_numbers: true # the connector has decimal.handling.mode: string
columns:
  - {name: id, type: integer, from: [after.id, before.id]}
  - {name: name, type: string, from: after.name, required: true}
  - {name: price, type: "decimal(10,2)", from: after.price, min: 0}
  - {name: tags, type: json, from: after.tags}
  - {name: changed_at, type: timestamptz, from: source.ts_ms, format: epoch_ms}
  - {name: lsn, type: integer, from: source.lsn, required: true}
business_key: [id]
order_by: [lsn] # the log position; timestamps tie
delete_when: {field: op, in: [d]}
deletes: soft
