{{template "delivered.sql" .}}
INSERT INTO orders_raw
SELECT *, input_file_name(), monotonically_increasing_id(), MD5(CONCAT_WS('|', customer_id, order_ts, amount, quantity, status, is_gift, note))
FROM delivered;

MERGE INTO orders AS t
USING (
  SELECT * EXCEPT (age)
  FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY order_id ORDER BY order_ts DESC, file_name DESC, file_row DESC) AS age FROM orders_raw)
  WHERE age = 1
) AS s ON t.order_id = s.order_id
WHEN MATCHED AND t.row_hash <> s.row_hash THEN UPDATE SET *
WHEN NOT MATCHED THEN INSERT *;
