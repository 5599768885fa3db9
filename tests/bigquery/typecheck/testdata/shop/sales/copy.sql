CREATE OR REPLACE TEMP TABLE batch AS SELECT t.*, path FROM work.sales_typed AS t, staged WHERE path = @onceload_file;
TRUNCATE TABLE work.sales_raw;
