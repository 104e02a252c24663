"""Writes the files of this folder. Run it here, with pyarrow and Polars."""
import datetime as dt
from decimal import Decimal

import numpy as np
import polars as pl
import pyarrow as pa


def write(name, table, **options):
    new = pa.ipc.new_stream if name.endswith(".arrows") else pa.ipc.new_file
    with new(name, table.schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
        writer.write_table(table)


LONG = "longer than twelve bytes"
LISTS = [[1, None], None, []]
kinds = pa.array([5, 7, 5], pa.int8())
unions = {
    "sparse": pa.UnionArray.from_sparse(kinds, [pa.array([1, 0, None]), pa.array(["", "b", ""])], ["n", "s"], [5, 7]),
    "dense": pa.UnionArray.from_dense(kinds, pa.array([0, 0, 1], pa.int32()), [pa.array([1, None]), pa.array(["b"])],
                                      ["n", "s"], [5, 7]),
}
words = pa.array(["x", None, "y"]).dictionary_encode()
every_type = pa.table({
    "null": pa.nulls(3),
    "bool": [True, None, False],
    "uint8": pa.array([199, None, 0], pa.uint8()),
    "uint64": pa.array([2**64 - 1, None, 0], pa.uint64()),
    "float16": pa.array(np.array([1.5, 0, -2], np.float16), mask=np.array([False, True, False])),
    "float64": [12345678.5, None, 1e-9],
    "decimal256": pa.array([Decimal("1.50"), None, Decimal("-0.01")], pa.decimal256(40, 2)),
    "date64": pa.array([dt.date(1969, 12, 31), None, dt.date(2024, 2, 29)], pa.date64()),
    "time": pa.array([dt.time(9, 5), None, dt.time(23, 59, 59, 5000)], pa.time32("ms")),
    "timestamp": pa.array([-1, None, 1_720_000_000_000], pa.timestamp("ms", "Europe/Paris")),
    "duration": pa.array([90, None, 0], pa.duration("s")),
    "utf8": ["Île", None, ""],
    "large_binary": pa.array([b"\0\xff", None, b""], pa.large_binary()),
    "view": pa.array([LONG, None, "short"], pa.string_view()),
    "list": pa.array(LISTS, pa.list_(pa.int32())),
    "large_list": pa.array(LISTS, pa.large_list(pa.int32())),
    "list_view": pa.array(LISTS, pa.list_view(pa.int32())),
    "large_list_view": pa.array(LISTS, pa.large_list_view(pa.int32())),
    "fixed_list": pa.array([[1, 2], None, [3, 4]], pa.list_(pa.int8(), 2)),
    "map": pa.array([[("k", 1)], None, []], pa.map_(pa.string(), pa.int8())),
    "twins": pa.StructArray.from_arrays([pa.array([1, 2, 3]), pa.array(["a", "b", None])], ["x", "x"]),
    **unions,
    "runs": pa.RunEndEncodedArray.from_arrays([2, 3], ["r", None]),
    "dictionary": words,
    "nested_dictionary": pa.DictionaryArray.from_arrays([1, None, 0], pa.ListArray.from_arrays([0, 1, 3], words)),
}, metadata={"origin": "test"})
tagged = pa.field("extension", pa.int8(), metadata={"ARROW:extension:name": "example.tag", "ARROW:extension:metadata": "v1"})
every_type = every_type.append_column(tagged, pa.array([1, None, 3], pa.int8()))
write("every-type.arrow", every_type)
write("every-type-lz4.arrows", every_type, compression="lz4")
write("no-batches.arrows", pa.Table.from_batches([], every_type.schema))
write("legacy-unions.arrows", pa.table(unions), metadata_version=pa.ipc.MetadataVersion.V4, use_legacy_format=True)
twins = pa.table([[1, 2], ["a", "b"]], names=["x", "x"])
write("twin-columns.arrow", twins)
write("no-columns.arrow", twins.select([]))
write("decimal32.arrow", pa.table({"price": pa.array([Decimal("1.50")], pa.decimal32(5, 2))}))

# decimal32 and decimal64 in every kind of place, in two batches with different dictionaries.
SMALL, LARGE = pa.decimal32(9, 2), pa.decimal64(18, 3)


def decimals(kind, *texts):
    return pa.array([text and Decimal(text) for text in texts], kind)


def narrow(view, small, large, items, member, coded, runs, coded_items):
    lists = pa.array([[Decimal("1.50")], [Decimal("-0.25")]], pa.list_(SMALL))
    return pa.record_batch({
        "view": pa.array(view, pa.string_view()),
        "small": decimals(SMALL, *small),
        "large": decimals(LARGE, *large),
        "items": pa.array(items, pa.list_(SMALL)),
        "record": pa.array(member, pa.struct([("d", LARGE)])),
        "coded": pa.DictionaryArray.from_arrays(pa.array(coded[0], pa.int8()), decimals(SMALL, *coded[1])),
        "runs": pa.RunEndEncodedArray.from_arrays(pa.array(runs[0], pa.int32()), decimals(LARGE, *runs[1])),
        "coded_items": pa.DictionaryArray.from_arrays(pa.array(coded_items, pa.int8()), lists),
    })


write("narrow-decimals.arrows", pa.Table.from_batches([
    narrow([LONG, "a"], ["9999999.99", None], ["-999999999999999.999", "0.001"], [[Decimal("1.50"), None], None],
           [{"d": Decimal("0.001")}, {"d": None}], ([0, 1], ["1.50", "-0.25"]), ([2], ["2.500"]), [0, 1]),
    narrow(["b", "c"], ["-9999999.99", "0.01"], [None, "2.000"], [[], [Decimal("-0.25")]],
           [{"d": Decimal("-7.000")}, None], ([None, 0], ["8.00", "1.50"]), ([1, 2], [None, "1.000"]), [None, 0]),
]))

# 400 KB in one buffer, which both writers cut into linked blocks of 64 KB.
cycle = {"n": np.arange(50_000) % 251}
write("pyarrow-linked-lz4.arrow", pa.table(cycle), compression="lz4")
pl.DataFrame(cycle).write_ipc("polars-linked-lz4.arrow", compression="lz4")
pl.DataFrame({"big": pl.Series([1], dtype=pl.Int128)}).write_ipc("int128.arrow")
