columns:
  - {name: order_id, type: integer}
  - {name: customer_id, type: string}
  - {name: order_ts, type: timestamp}
  - {name: amount, type: "decimal(18,2)"}
  - {name: quantity, type: integer}
  - {name: status, type: string}
  - {name: is_gift, type: boolean}
  - {name: note, type: string}
business_key: [order_id]
order_by: [order_ts]
