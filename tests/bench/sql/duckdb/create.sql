CREATE TABLE orders_raw (
  {{template "columns.sql"}},
  file_name TEXT,
  file_row BIGINT,
  row_hash TEXT
);

CREATE TABLE orders AS SELECT * FROM orders_raw;

CREATE VIEW newest AS
SELECT *
FROM orders_raw
QUALIFY ROW_NUMBER() OVER (PARTITION BY order_id ORDER BY order_ts DESC, file_name DESC, file_row DESC) = 1;
