-- No other script may see this shape.
CREATE OR REPLACE TABLE shop.sales (other INT64);
