CREATE OR REPLACE VIEW work.sales_typed AS
SELECT id, work.to_amount(amount, 2) AS amount FROM `work.sales_raw`
QUALIFY ROW_NUMBER() OVER (PARTITION BY id ORDER BY amount DESC NULLS LAST) = 1;
