BEGIN
  DECLARE lowest STRING DEFAULT (SELECT MIN(id) FROM batch);
  DECLARE total NUMERIC(20, 2);
  DECLARE share DEFAULT 0.5;
  SET share = 1;
  BEGIN TRANSACTION;
  UPDATE shop.onceload_lease SET renewed_at = CURRENT_TIMESTAMP() WHERE holder = onceload_holder;
  IF @@row_count = 0 THEN
    RAISE USING MESSAGE = 'lost';
  ELSEIF total IS NULL THEN
    SET total = (SELECT SUM(amount) FROM _SESSION.batch);
  ELSE
    ASSERT total > 0 AS 'empty';
  END IF;
  MERGE shop.sales AS t USING batch AS s ON t.id = s.id AND t.id >= lowest
  WHEN MATCHED AND t.amount IS DISTINCT FROM s.amount THEN UPDATE SET amount = s.amount, remark = NULL
  WHEN NOT MATCHED THEN INSERT (id, amount, sold_at) VALUES (id, amount, CURRENT_DATETIME());
  COMMIT TRANSACTION;
EXCEPTION WHEN ERROR THEN
  ROLLBACK TRANSACTION;
  RAISE USING MESSAGE = @@error.message;
END;
DROP TABLE batch;
