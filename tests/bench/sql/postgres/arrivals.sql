-- dbt cannot load a large file into PostgreSQL, so its model reads this table.
DROP TABLE IF EXISTS arrivals;

CREATE UNLOGGED TABLE arrivals (
  {{template "columns.sql"}}
);

COPY arrivals FROM STDIN (FORMAT csv, HEADER);

ANALYZE arrivals;
