-- The functions of Redshift that the generated SQL calls and PostgreSQL lacks or has otherwise, as Redshift's guide describes them.
CREATE SCHEMA redshift;
SET search_path = redshift;

CREATE DOMAIN varbyte AS BYTEA;

CREATE FUNCTION getdate() RETURNS TIMESTAMP STABLE RETURN date_trunc('second', statement_timestamp() AT TIME ZONE 'UTC');

CREATE FUNCTION dateadd(part TEXT, n INTEGER, moment TIMESTAMP) RETURNS TIMESTAMP STABLE RETURN moment + CAST(n || ' ' || part AS INTERVAL);

CREATE FUNCTION datediff(part TEXT, earlier TIMESTAMP, later TIMESTAMP) RETURNS BIGINT STABLE
RETURN floor((EXTRACT(EPOCH FROM later) - EXTRACT(EPOCH FROM earlier)) * 1000000 / (EXTRACT(EPOCH FROM CAST('1 ' || part AS INTERVAL)) * 1000000));

CREATE FUNCTION convert_timezone(here TEXT, there TEXT, moment TIMESTAMP) RETURNS TIMESTAMP STABLE RETURN moment AT TIME ZONE here AT TIME ZONE there;

-- The flag means the opposite of PostgreSQL's.
CREATE FUNCTION current_setting(name TEXT, error_if_undefined BOOLEAN) RETURNS TEXT STABLE RETURN pg_catalog.current_setting(name, NOT error_if_undefined);

CREATE FUNCTION regexp_replace(v TEXT, pattern TEXT, replacement TEXT) RETURNS TEXT IMMUTABLE RETURN pg_catalog.regexp_replace(v, pattern, replacement, 'g');

CREATE FUNCTION regexp_substr(v TEXT, pattern TEXT, start INTEGER, occurrence INTEGER, flags TEXT) RETURNS TEXT IMMUTABLE STRICT
RETURN COALESCE(pg_catalog.regexp_substr(v, pattern, start, occurrence, translate(flags, 'pe', ''), CAST(flags LIKE '%e%' AS INTEGER)), '');

CREATE FUNCTION strtol(v TEXT, base INTEGER) RETURNS BIGINT IMMUTABLE RETURN CASE base WHEN 16 THEN CAST(CAST('x' || lpad(v, 16, '0') AS BIT(64)) AS BIGINT) END;

CREATE FUNCTION to_varbyte(v TEXT, format TEXT) RETURNS varbyte STABLE STRICT
RETURN CASE format WHEN 'utf8' THEN convert_to(v, 'UTF8') ELSE decode(v, format) END;

CREATE FUNCTION from_varbyte(v varbyte, format TEXT) RETURNS TEXT STABLE STRICT
RETURN CASE format WHEN 'utf8' THEN convert_from(v, 'UTF8') ELSE encode(v, format) END;

-- Each JSON function gives the empty string for what is missing, and with TRUE gives NULL for text that is not JSON.
CREATE FUNCTION parsed(v TEXT, null_if_invalid BOOLEAN) RETURNS JSON LANGUAGE plpgsql IMMUTABLE STRICT AS $$
BEGIN
  RETURN CAST(v AS JSON);
EXCEPTION WHEN data_exception THEN
  IF null_if_invalid THEN RETURN NULL; END IF;
  RAISE;
END $$;

CREATE FUNCTION found(document JSON, path TEXT[]) RETURNS TEXT IMMUTABLE STRICT RETURN COALESCE(document #>> path, '');

CREATE FUNCTION json_extract_path_text(v TEXT, a TEXT, lax BOOLEAN) RETURNS TEXT IMMUTABLE RETURN found(parsed(v, lax), ARRAY[a]);
CREATE FUNCTION json_extract_path_text(v TEXT, a TEXT, b TEXT, lax BOOLEAN) RETURNS TEXT IMMUTABLE RETURN found(parsed(v, lax), ARRAY[a, b]);
CREATE FUNCTION json_extract_path_text(v TEXT, a TEXT, b TEXT, c TEXT, lax BOOLEAN) RETURNS TEXT IMMUTABLE RETURN found(parsed(v, lax), ARRAY[a, b, c]);
CREATE FUNCTION json_extract_path_text(v TEXT, a TEXT, b TEXT, c TEXT, d TEXT, lax BOOLEAN) RETURNS TEXT IMMUTABLE
RETURN found(parsed(v, lax), ARRAY[a, b, c, d]);
CREATE FUNCTION json_extract_path_text(v TEXT, a TEXT, b TEXT, c TEXT, d TEXT, e TEXT, lax BOOLEAN) RETURNS TEXT IMMUTABLE
RETURN found(parsed(v, lax), ARRAY[a, b, c, d, e]);

CREATE FUNCTION json_extract_array_element_text(v TEXT, nth INTEGER, lax BOOLEAN DEFAULT FALSE) RETURNS TEXT IMMUTABLE
RETURN found(parsed(v, lax), ARRAY[CAST(nth AS TEXT)]);

CREATE FUNCTION json_array_length(v TEXT, lax BOOLEAN) RETURNS INTEGER IMMUTABLE
RETURN CASE WHEN json_typeof(parsed(v, lax)) = 'array' THEN pg_catalog.json_array_length(parsed(v, lax)) END;
