-- Defaults fill in the last three columns, so that one COPY loads raw.
CREATE TABLE orders_raw (
  {{template "columns.sql"}},
  file_name TEXT DEFAULT current_setting('load.file'),
  file_row BIGINT GENERATED ALWAYS AS IDENTITY,
  row_hash TEXT GENERATED ALWAYS AS (MD5(
    COALESCE(customer_id, '')
    || '|' || COALESCE(CAST(EXTRACT(EPOCH FROM order_ts) AS TEXT), '')
    || '|' || COALESCE(CAST(amount AS TEXT), '')
    || '|' || COALESCE(CAST(quantity AS TEXT), '')
    || '|' || COALESCE(status, '')
    || '|' || COALESCE(CAST(is_gift AS TEXT), '')
    || '|' || COALESCE(note, '')
  )) STORED
);

CREATE TABLE orders (LIKE orders_raw, PRIMARY KEY (order_id));

CREATE VIEW newest AS
SELECT DISTINCT ON (order_id) *
FROM orders_raw
ORDER BY order_id, order_ts DESC, file_name DESC, file_row DESC;
