BEGIN
  UPDATE shop.onceload_lease SET renewed_at = CURRENT_TIMESTAMP() WHERE holder = @onceload_holder;
  IF (SELECT SUM(amount) FROM _SESSION.batch) > 0 THEN
    MERGE shop.sales AS t USING batch AS s ON t.id = s.id
    WHEN MATCHED AND t.amount IS DISTINCT FROM s.amount THEN UPDATE SET amount = s.amount, remark = NULL
    WHEN NOT MATCHED THEN INSERT (id, amount, sold_at) VALUES (id, amount, CURRENT_DATETIME());
  END IF;
END;
DROP TABLE batch;
