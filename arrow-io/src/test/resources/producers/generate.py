"""Writes the files of this folder: one table, as Polars, pandas, pyarrow and DuckDB save it.

Run it here. `generate.py N` repeats the 12 rows N times, for a check at size in some other folder.
"""
import datetime as dt
import sys

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.feather as feather

ROWS = [
    ("North", 1, 10.5, 3),
    ("South", 1, 20.0, 5),
    ("North", 2, 7.25, 1),
    ("South", 3, None, 2),
    ("Île-de-France", 1, 99.75, 7),  # Too long to lie inline in a string view.
    ("North", 2, 12.0, 4),
    (None, 2, 5.5, 1),
    ("South", 4, 20.0, 6),
    ("West", 5, -3.25, 2),
    ("North", 6, 30.0, 8),
    ("West", 3, 0.0, 0),
    ("South", 8, 15.5, 5),
]
repeats = int(sys.argv[1]) if len(sys.argv) > 1 else 1
regions, days, amounts, quantities = zip(*ROWS * repeats)
table = pa.table({"region": regions, "day": [dt.date(2024, 3, day) for day in days], "amount": amounts, "qty": quantities})


def write(name, batches, **options):
    new = pa.ipc.new_stream if name.endswith(".arrows") else pa.ipc.new_file
    with new(name, batches[0].schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
        for batch in batches:
            writer.write_batch(batch)


def with_dictionaries(growing):
    """Three batches, each with a dictionary of its own values, or of all the values so far."""
    batches, words = [], []
    for batch in table.to_batches(4 * repeats):
        values = batch["region"].to_pylist()
        words = list(dict.fromkeys((words if growing else []) + [value for value in values if value is not None]))
        indices = pa.array([None if value is None else words.index(value) for value in values], pa.int32())
        batches.append(batch.set_column(0, "region", pa.DictionaryArray.from_arrays(indices, words)))
    return batches


write("pyarrow-multibatch.arrow", table.to_batches(5 * repeats))
write("pyarrow-stream.arrows", table.to_batches(5 * repeats))
write("pyarrow-large-string.arrow", table.set_column(0, "region", table["region"].cast(pa.large_string())).to_batches())
write("pyarrow-dict-replacement.arrows", with_dictionaries(growing=False))
write("pyarrow-dict-delta.arrows", with_dictionaries(growing=True), emit_dictionary_deltas=True)
write("pyarrow-dict-delta.arrow", with_dictionaries(growing=True), emit_dictionary_deltas=True)
feather.write_feather(table, "pyarrow-feather-v1.feather", version=1)

frame = pl.from_arrow(table)
frame.write_ipc("polars-default.arrow")
frame.write_ipc("polars-lz4.arrow", compression="lz4")
frame.write_ipc_stream("polars-stream.arrows")
frame.cast({"region": pl.Categorical}).write_ipc("polars-categorical-zstd.arrow", compression="zstd")
frame.cast({"region": pl.Enum(["West", "South", "North", "Île-de-France"])}).write_ipc("polars-enum.arrow")
frame.write_parquet("polars.parquet")
frame.write_csv("polars.csv")

table.to_pandas().to_feather("pandas-lz4.feather")
table.to_pandas().astype({"region": "category"}).to_feather("pandas-category-lz4.feather")

write("duckdb-stream.arrows", duckdb.from_arrow(table).to_arrow_table().to_batches())
