"""Checks Mullion's answers, as summarised by Inspection.java, against the peers'. A difference ends the run."""

import math
import zlib

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


def check_totals(case, answers, duckdb_result):
    """DuckDB returns rows in any order, so it is compared on totals over all rows."""
    expected = [totals(column) for column in duckdb_result.columns]
    for answer in answers:
        check_row_count(case, answer, duckdb_result.num_rows, "DuckDB")
        for column, (count, magnitude, squares) in zip(answer, expected, strict=True):
            if not (column["count"] == count and math.isclose(column["magnitude"], magnitude, rel_tol=1e-9)
                    and math.isclose(column["squares"], squares, rel_tol=1e-9)):
                raise SystemExit(
                    f"{case}, column {column['name']}: the count, sum of magnitudes and sum of squares are "
                    f"{column['count'], column['magnitude'], column['squares']} in Mullion "
                    f"but {count, magnitude, squares} in DuckDB")


def check_row_count(case, answer, rows, peer):
    if answer[0]["rows"] != rows:
        raise SystemExit(f"{case}: {answer[0]['rows']} rows in Mullion but {rows} in {peer}")


def totals(column):
    values = numbers(column.drop_null().combine_chunks())
    return len(values), float(np.abs(values).sum()), float(np.square(values).sum())


def numbers(array):
    """Values as Inspection.java reads them: a text as its CRC-32, a date or time as its count, and null as NaN."""
    if array.type in (pa.string(), pa.large_string(), pa.string_view()):
        encoded = pc.dictionary_encode(array.cast(pa.large_string()))
        array = pa.array([zlib.crc32(text.encode()) for text in encoded.dictionary.to_pylist()], pa.int64()).take(encoded.indices)
    elif pa.types.is_temporal(array.type):
        array = array.view(pa.int32() if array.type.bit_width == 32 else pa.int64())
    return array.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)


def check_rows(case, answers, polars_columns, table):
    """Polars keeps the input's order, or gives the statement's, so it is compared row by row on a sample.

    Rows without x are left out: SQL ranks them and carries a running sum over them, where Polars gives null. So are
    the nulls of a query, which Polars also gives until a frame is full.
    """
    for answer in answers:
        check_row_count(case.name, answer, len(polars_columns[0]), "Polars")
        if case.unlike_in_polars:
            continue
        for column, series in zip(answer, polars_columns, strict=True):
            step = column["sampleStep"]
            ours = np.array(column["sample"], dtype=float)
            theirs = numbers(series.gather_every(step).to_arrow())
            rounded = series.dtype.is_float() or series.dtype.is_decimal()
            same = np.isclose(ours, theirs, rtol=1e-7 if rounded else 0, atol=1e-9, equal_nan=True)
            if "x" in table.columns and not case.is_statement:
                same |= table["x"].gather_every(step).is_null().to_numpy()
            if case.query:
                same |= series.gather_every(step).is_null().to_numpy()
            if len(wrong := np.flatnonzero(~same)):
                raise SystemExit(f"{case.name}, column {column['name']}, row {wrong[0] * step}: "
                                 f"{ours[wrong[0]]} in Mullion but {theirs[wrong[0]]} in Polars")
