#!/usr/bin/env python3
"""Runs ten-features from file to file as whole processes, and prints their time and peak memory as a Markdown table.

The runs are `mullion run` with and without --memory-limit, on a table and on one ten times as long, and a Polars
script. Mullion's output is checked against DuckDB's. Needs Linux, the packages of requirements.txt and, for the default
size, 35 GB of disk.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from polars.testing import assert_frame_equal

from measure import ROOT, progress
from tables import SCALE, write_shuffled_in_batches
from workloads import TEN_SQL

CHECKED_PARTITIONS = 5
POLARS_SCRIPT = """
import sys
import polars as pl
from workloads import WORKLOADS
features = [feature.alias(name) for feature, name in zip(WORKLOADS["ten-features"][2], "abcdefijkl")]
pl.scan_ipc(sys.argv[1]).with_columns(features).{ending}(sys.argv[2], compression="uncompressed")
"""
POLARS_ENDINGS = ("sink_ipc", "collect().write_ipc")

# A small process of its own starts each command, since Linux counts a parent's peak memory towards its child's.
TIMER_SCRIPT = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=sys.stderr)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6)
"""


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    peak_megabytes: float


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=10_000_000, help="of the shorter table; default: %(default)s")
    parser.add_argument("--data", type=Path, default=ROOT / "benchmarks/target/data-large", metavar="DIR",
                        help="where the tables are kept, and outputs and temporary files go; default: under target/")
    parser.add_argument("--repeats", type=int, default=3, metavar="N",
                        help="report the least time and the greatest memory of N runs; default: 3")
    parser.add_argument("--prepare", action="store_true", help="build the jar, write the tables, and stop")
    arguments = parser.parse_args()
    if arguments.rows < 1000 or arguments.repeats < 1:
        parser.error("--rows must be at least 1000, and --repeats at least 1")
    return arguments


def table(folder, rows):
    path = folder / f"shuffled-{rows}.arrow"
    if not path.exists():
        progress(f"writing {path}")
        write_shuffled_in_batches(path, rows)
    return path


def run_once(command, output):
    output.unlink(missing_ok=True)
    os.sync()
    timer = subprocess.run([sys.executable, "-c", TIMER_SCRIPT, *command],
                           cwd=ROOT / "benchmarks", stdout=subprocess.PIPE, text=True)
    if timer.returncode:
        raise SystemExit(f"{command[0]} failed")
    return Cost(*map(float, timer.stdout.split()))


def check(source, output):
    """All rows must be in the input's order, and some whole partitions must have DuckDB's results."""
    given, found = (pa.ipc.open_file(pa.OSFile(str(path))) for path in (source, output))
    assert found.num_record_batches == given.num_record_batches, "the batches differ"
    kept = []
    for index in range(given.num_record_batches):
        batch = found.get_batch(index)
        assert batch.select(given.schema.names).equals(given.get_batch(index)), f"batch {index} differs from the input"
        kept.append(batch.filter(pc.field("g") < CHECKED_PARTITIONS))
    results = pa.Table.from_batches(kept).sort_by("t")
    expected = duckdb.from_arrow(results.select(given.schema.names)).query(
        "events", f"SELECT *, {TEN_SQL} FROM events ORDER BY t")
    assert_frame_equal(pl.from_arrow(results), expected.pl(), rel_tol=1e-9, abs_tol=1e-9)


class Runs:
    def __init__(self, folder, repeats):
        self.folder, self.repeats, self.output = folder, repeats, folder / "output.arrow"

    def mullion(self, source, limit):
        progress(f"Mullion on {source.name}, limit: {limit}")
        limits = ["--memory-limit", limit, "--temp-dir", self.folder] if limit else []
        cost = self._repeat([ROOT / "mullion", "run", source, "--sql", TEN_SQL, "-o", self.output, *limits])
        check(source, self.output)
        return cost

    def polars(self, source):
        """The faster of the two ways that Polars has to write a file."""
        progress(f"Polars on {source.name}")
        return min(self._repeat([sys.executable, "-c", POLARS_SCRIPT.format(ending=ending), source, self.output])
                   for ending in POLARS_ENDINGS)

    def _repeat(self, command):
        costs = [run_once(command, self.output) for _ in range(self.repeats)]
        return Cost(min(cost.seconds for cost in costs), max(cost.peak_megabytes for cost in costs))


def main():
    arguments = parse_arguments()
    folder, short, long = arguments.data.resolve(), arguments.rows, SCALE * arguments.rows
    folder.mkdir(parents=True, exist_ok=True)
    sources = {rows: table(folder, rows) for rows in (short, long)}
    subprocess.run([ROOT / "mullion", "--version"], check=True, stdout=sys.stderr)
    if arguments.prepare:
        return
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        runs = Runs(Path(scratch), arguments.repeats)
        costs = {("Polars", short, None): runs.polars(sources[short])}
        for rows, limit in ((short, None), (short, "512m"), (short, "128m"), (long, "512m")):
            costs["Mullion", rows, limit] = runs.mullion(sources[rows], limit)

    print("| Program | Rows | `--memory-limit` | Time | Peak RSS |\n|---|--:|--:|--:|--:|")
    for (program, rows, limit), cost in costs.items():
        print(f"| {program} | {rows:,} | {limit or ''} | {cost.seconds:.1f} s | {cost.peak_megabytes:,.0f} MB |")
    growth = costs["Mullion", long, "512m"].seconds / costs["Mullion", short, "512m"].seconds
    print(f"\nUnder 512m, {SCALE} times the rows take {growth:.1f} times as long. "
          f"{os.cpu_count()} cores, best of {arguments.repeats} runs, Polars {pl.__version__}.")


if __name__ == "__main__":
    main()
