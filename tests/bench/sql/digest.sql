-- The same sum as order.worth works out in Go. The weight ties each value to its key.
SELECT
  COUNT(*),
  CAST(SUM((order_id % 97 + 1) * (
    CAST(SUBSTR(customer_id, 2) AS BIGINT)
    + {{block "seconds" .}}CAST(DATE_PART('epoch', order_ts - TIMESTAMP '2025-01-01') AS BIGINT){{end}}
    + CAST(amount * 100 AS BIGINT)
    + quantity
    + LENGTH(status)
    + CASE WHEN is_gift THEN 1 ELSE 0 END
    + COALESCE(ASCII(note) + LENGTH(note), 0)
  )) AS BIGINT)
FROM orders;
