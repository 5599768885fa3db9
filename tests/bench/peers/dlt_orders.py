"""Has dlt merge one CSV file of orders, as an Arrow table, which is the fastest way that its guide gives.

Usage: dlt_orders.py ENGINE DATABASE FILE
"""

import os
import sys

import dlt
import pyarrow as pa
import pyarrow.csv

TYPES = {"order_ts": pa.timestamp("us"), "amount": pa.decimal128(18, 2)}


def main(engine: str, database: str, file: str) -> None:
    os.environ.update(RUNTIME__DLTHUB_TELEMETRY="false", RESTORE_FROM_DESTINATION="false", DATA_WRITER__DISABLE_COMPRESSION="true")
    # The server asks for no password, but dlt does.
    os.environ["DESTINATION__POSTGRES__CREDENTIALS__PASSWORD"] = "none"
    on_duckdb = engine == "duckdb"
    destination = dlt.destinations.duckdb(database) if on_duckdb else dlt.destinations.postgres(database.replace("postgres:", "postgresql:", 1))
    pipeline = dlt.pipeline("orders", destination=destination, dataset_name="main" if on_duckdb else "public")
    orders = pyarrow.csv.read_csv(file, convert_options=pyarrow.csv.ConvertOptions(column_types=TYPES, strings_can_be_null=True))
    pipeline.run(
        orders,
        table_name="orders",
        write_disposition="merge",
        primary_key="order_id",
        columns={"order_ts": {"dedup_sort": "desc", "timezone": False}},
        loader_file_format="parquet" if on_duckdb else "csv",
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
