# Daily CSV exports of orders. An order can be sent again, corrected or cancelled.
table: sales
description: One row per order, last write wins.
source:
  path: sales/**/*.csv
  format: csv
columns:
  - name: order_id
    type: string
  - name: order_ts
    type: timestamp
  - name: status
    type: string
    accepted: [new, paid, shipped]
  - name: amount
    type: decimal(18,2)
    required: true
business_key: [order_id]
order_by: [order_ts]
delete_when: {field: op, in: [d]}
retention: 60d
stale_after: 36h
