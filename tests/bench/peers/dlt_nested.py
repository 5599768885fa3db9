"""Has dlt merge one JSON Lines file of orders, with their items as a nested table, into DuckDB.

Usage: dlt_nested.py DATABASE FILE. It prints the seconds that pipeline.run took, which leaves out Python's start.
"""

import os
import pathlib
import sys
import time
from collections.abc import Iterator

import dlt
from dlt.common import json

# With pages of rows and its own JSON parser, these are what dlt's performance guide advises.
SETTINGS = {"DATA_WRITER__BUFFER_MAX_ITEMS": "100000", "DATA_WRITER__DISABLE_COMPRESSION": "true"}
PAGE_BYTES = 1 << 20


# upsert with JSON Lines timed fastest, ahead of delete-insert and of Parquet. It needs each key only once in a file, as here.
@dlt.resource(primary_key="id", write_disposition={"disposition": "merge", "strategy": "upsert"})
def orders(file: str) -> Iterator[list[object]]:
    with open(file, "rb") as lines:
        while page := lines.readlines(PAGE_BYTES):
            yield [json.loadb(line) for line in page]


def main(database: str, file: str) -> None:
    os.environ.update(SETTINGS, RUNTIME__DLTHUB_TELEMETRY="false", RESTORE_FROM_DESTINATION="false")
    state = pathlib.Path(database).with_name("dlt")
    pipeline = dlt.pipeline("feeds", pipelines_dir=str(state), destination=dlt.destinations.duckdb(database), dataset_name="shop")
    start = time.perf_counter()
    pipeline.run(orders(file), loader_file_format="jsonl")
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
