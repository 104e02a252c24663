"""Checks Mullion's answers, as summarised by Inspection.java, against the peers'. A difference ends the run."""

import math

import numpy as np
import pyarrow as pa


def check_totals(case, answers, duckdb_result):
    """DuckDB returns rows in any order, so it is compared on totals over all rows."""
    expected = [totals(column) for column in duckdb_result.columns]
    for answer in answers:
        for column, (count, magnitude, squares) in zip(answer, expected, strict=True):
            if not (column["count"] == count and math.isclose(column["magnitude"], magnitude, rel_tol=1e-9)
                    and math.isclose(column["squares"], squares, rel_tol=1e-9)):
                raise SystemExit(
                    f"{case}, column {column['name']}: the count, sum of magnitudes and sum of squares are "
                    f"{column['count'], column['magnitude'], column['squares']} in Mullion "
                    f"but {count, magnitude, squares} in DuckDB")


def totals(column):
    values = column.drop_null().cast(pa.float64()).to_numpy()
    return len(values), float(np.abs(values).sum()), float(np.square(values).sum())


def check_rows(case, answers, polars_result, x):
    """Polars keeps the input's order, so it is compared row by row on a sample.

    Rows without x are left out: SQL ranks them and carries a running sum over them, where Polars gives null.
    """
    for answer in answers:
        for column, series in zip(answer, polars_result.get_columns(), strict=True):
            step = column["sampleStep"]
            ours = np.array(column["sample"], dtype=float)
            theirs = series.gather_every(step).to_numpy().astype(float)
            same = np.isclose(ours, theirs, rtol=1e-7, atol=1e-9, equal_nan=True)
            wrong = np.flatnonzero(~same & x.gather_every(step).is_not_null().to_numpy())
            if len(wrong):
                raise SystemExit(f"{case}, column {column['name']}, row {wrong[0] * step}: "
                                 f"{ours[wrong[0]]} in Mullion but {theirs[wrong[0]]} in Polars")
