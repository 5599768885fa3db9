{{template "delivered.sql" .}}
CREATE TABLE orders USING DELTA AS SELECT * FROM delivered;
