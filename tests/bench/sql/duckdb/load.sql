INSERT INTO orders_raw
SELECT
  *,
  parse_filename({{.}}),
  ROW_NUMBER() OVER (),
  MD5(CONCAT_WS('|', customer_id, order_ts, amount, quantity, status, is_gift, note))
FROM read_csv({{.}}, header = TRUE, types = ['BIGINT', 'TEXT', 'TIMESTAMP', 'DECIMAL(18, 2)', 'BIGINT', 'TEXT', 'BOOLEAN', 'TEXT']);

{{template "merge.sql"}}
