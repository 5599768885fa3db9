MERGE INTO orders AS t
USING newest AS s ON t.order_id = s.order_id
WHEN MATCHED AND t.row_hash <> s.row_hash THEN UPDATE SET
  customer_id = s.customer_id,
  order_ts = s.order_ts,
  amount = s.amount,
  quantity = s.quantity,
  status = s.status,
  is_gift = s.is_gift,
  note = s.note,
  file_name = s.file_name,
  file_row = s.file_row,
  row_hash = s.row_hash
WHEN NOT MATCHED THEN INSERT VALUES (
  s.order_id, s.customer_id, s.order_ts, s.amount, s.quantity, s.status, s.is_gift, s.note, s.file_name, s.file_row, s.row_hash
);
