CREATE SCHEMA IF NOT EXISTS shop;

CREATE TABLE IF NOT EXISTS shop.sales (
  id STRING NOT NULL OPTIONS (description = 'The key; never empty.'),
  amount NUMERIC(18, 2),
  units INT64 DEFAULT 0 NOT NULL,
  note STRING,
  old STRING,
  _file STRING
) CLUSTER BY id OPTIONS (description = 'Sales.');

CREATE TABLE work.draft (id STRING, amount STRING, doc JSON);

CREATE OR REPLACE FUNCTION work.to_amount(text STRING, scale INT64) RETURNS NUMERIC AS (ROUND(SAFE_CAST(text AS NUMERIC), scale));

CREATE OR REPLACE FUNCTION work.fields(line STRING) RETURNS ARRAY<STRUCT<name STRING, value STRING>> DETERMINISTIC LANGUAGE js AS r"""
  return [];
""";
