#!/usr/bin/env python3
"""Adds columns to Parquet and CSV files as whole processes, beside DuckDB and Polars, and prints a Markdown table.

The table is `arrival`, as pyarrow and Polars save it. Mullion's output is checked against that of Polars. Needs Linux and
the packages of requirements.txt.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from polars.testing import assert_frame_equal

from large import run_once
from measure import ROOT, progress
from tables import SCALE, YEAR, Tables
from workloads import WORKLOADS

JOBS = (("parquet", "delta-arrival"), ("parquet", "ten-features"), ("csv", "delta-arrival"))
NAMES = {"delta-arrival": "r", "ten-features": "abcdefijkl"}
DUCKDB_SCRIPT = """
import sys, duckdb
duckdb.sql("SET enable_progress_bar = false; SET preserve_insertion_order = false")
duckdb.sql(f"COPY (SELECT *, {sys.argv[3]} FROM '{sys.argv[1]}') TO '{sys.argv[2]}'")
"""
POLARS_SCRIPT = """
import sys
import polars as pl
from workloads import WORKLOADS
source, output, workload, names = sys.argv[1:]
columns = [column.alias(name) for column, name in zip(WORKLOADS[workload][2], names)]
if source.endswith(".csv"):
    pl.scan_csv(source).with_columns(columns).sink_csv(output)
else:
    pl.scan_parquet(source).with_columns(columns).sink_parquet(output, compression="snappy")
"""


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=10_000_000, help="default: %(default)s")
    parser.add_argument("--data", type=Path, metavar="DIR", help="where tables are kept; default: under target/")
    parser.add_argument("--repeats", type=int, default=3, metavar="N", help="report the best of N runs; default: 3")
    parser.add_argument("--large", action="store_true", help="instead, run Mullion on ten times the rows under a memory limit")
    return parser.parse_args()


def saved(tables, extension):
    path = tables.folder / f"arrival.{extension}"
    if not path.exists():
        table, partial = tables.read("arrival"), path.with_suffix(".partial")
        pq.write_table(table, partial) if extension == "parquet" else pl.from_arrow(table).write_csv(partial)
        partial.rename(path)
    return path


def saved_for_years(tables):
    """The same events in each of ten years."""
    path = tables.folder / "arrival-years.parquet"
    if not path.exists():
        table, partial = tables.read("arrival"), path.with_suffix(".partial")
        with pq.ParquetWriter(partial, table.schema) as writer:
            for year in range(SCALE):
                later = pc.add(table["t"], pa.scalar(year * YEAR, pa.duration("us")))
                writer.write_table(table.set_column(table.schema.get_field_index("t"), "t", later))
        partial.rename(path)
    return path


def mullion(source, workload, output, *flags):
    return [ROOT / "mullion", "run", source, "--sql", WORKLOADS[workload][1], "-o", output, *flags]


def check(ours, theirs):
    """Where x is null, Polars gives null and SQL carries a running sum on."""
    scan = pl.scan_csv if ours.suffix == ".csv" else pl.scan_parquet
    found, expected = (scan(path).gather_every(97).filter(pl.col("x").is_not_null()).collect() for path in (ours, theirs))
    if ours.suffix == ".csv":
        found, expected = (frame.with_columns(pl.col("t").str.to_datetime("%Y-%m-%dT%H:%M:%S%.f")) for frame in (found, expected))
    assert_frame_equal(found, expected, check_dtypes=False, rel_tol=1e-7, abs_tol=1e-9)


def compare(tables, folder, repeats):
    print("| Job | DuckDB | Polars | Mullion | Speed-up | Mullion's peak RSS |\n|---|--:|--:|--:|--:|--:|")
    for extension, workload in JOBS:
        progress(f"{workload} on {extension}")
        source = saved(tables, extension)
        outputs = [folder / f"{name}.{extension}" for name in ("duckdb", "polars", "mullion")]
        commands = ([sys.executable, "-c", DUCKDB_SCRIPT, source, outputs[0], WORKLOADS[workload][1]],
                    [sys.executable, "-c", POLARS_SCRIPT, source, outputs[1], workload, NAMES[workload]],
                    mullion(source, workload, outputs[2]))
        turns = [[run_once(command, output) for command, output in zip(commands, outputs)] for _ in range(repeats)]
        check(outputs[2], outputs[1])
        duck, polars, own = (min(costs) for costs in zip(*turns))
        print(f"| `{workload}`, {extension} | {duck.seconds:.1f} s | {polars.seconds:.1f} s | {own.seconds:.1f} s | "
              f"{min(duck.seconds, polars.seconds) / own.seconds:.2f} | {own.peak_megabytes:,.0f} MB |", flush=True)


def run_large(tables, folder):
    source, output = saved_for_years(tables), folder / "large.parquet"
    cost = run_once(mullion(source, "delta-arrival", output, "--memory-limit", "512m", "--temp-dir", folder), output)
    found = pl.scan_parquet(output).filter(pl.col("g") == 0).collect()
    assert pq.read_metadata(output).num_rows == SCALE * tables.rows and found["r"].equals(found["x"].diff())
    print(f"{SCALE * tables.rows:,} rows under 512m: {cost.seconds:.1f} s, peak RSS {cost.peak_megabytes:,.0f} MB.")


def main():
    arguments = parse_arguments()
    tables = Tables((arguments.data or ROOT / f"benchmarks/target/data-{arguments.rows}").resolve(), arguments.rows)
    subprocess.run([ROOT / "mullion", "--version"], check=True, stdout=sys.stderr)
    with tempfile.TemporaryDirectory(dir=tables.folder) as scratch:
        run_large(tables, Path(scratch)) if arguments.large else compare(tables, Path(scratch), arguments.repeats)


if __name__ == "__main__":
    main()
