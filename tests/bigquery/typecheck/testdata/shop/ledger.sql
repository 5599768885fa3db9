DELETE FROM shop.sales WHERE id = @p1 AND units = @p2 AND _file IN (SELECT path FROM batch);
