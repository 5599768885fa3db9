SET load.file = {{.}};

COPY orders_raw (order_id, customer_id, order_ts, amount, quantity, status, is_gift, note) FROM STDIN (FORMAT csv, HEADER);

ANALYZE orders_raw;

{{template "merge.sql"}}
