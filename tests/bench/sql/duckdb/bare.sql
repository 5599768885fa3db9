CREATE TABLE orders (
  {{template "columns.sql"}}
);

COPY orders FROM {{.}} (HEADER);
