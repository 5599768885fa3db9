order_id BIGINT,
  customer_id TEXT,
  order_ts TIMESTAMP,
  amount DECIMAL(18, 2),
  quantity BIGINT,
  status TEXT,
  is_gift BOOLEAN,
  note TEXT
