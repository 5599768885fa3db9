CREATE TABLE orders_raw (
  order_id BIGINT, customer_id STRING, order_ts TIMESTAMP_NTZ, amount DECIMAL(18, 2), quantity BIGINT, status STRING, is_gift BOOLEAN, note STRING,
  file_name STRING, file_row BIGINT, row_hash STRING
) USING DELTA;

CREATE TABLE orders LIKE orders_raw USING DELTA;
