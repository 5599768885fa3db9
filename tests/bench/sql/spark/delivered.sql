CREATE OR REPLACE TEMPORARY VIEW delivered (
  order_id BIGINT, customer_id STRING, order_ts TIMESTAMP_NTZ, amount DECIMAL(18, 2), quantity BIGINT, status STRING, is_gift BOOLEAN, note STRING
) USING CSV OPTIONS (path {{.}}, header 'true', escape '"', mode 'FAILFAST');
