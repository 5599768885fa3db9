CREATE TABLE orders (
  {{template "columns.sql"}}
);

COPY orders FROM STDIN (FORMAT csv, HEADER);
