-- What a server does by itself between loads, so that none of it falls into the next timing.
ANALYZE;

CHECKPOINT;
