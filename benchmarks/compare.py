#!/usr/bin/env python3
"""Times Mullion beside DuckDB and Polars, checks that the answers agree, and prints Markdown tables.

Builds the jar and writes the data if they are missing. Needs the packages of requirements.txt.
"""

import argparse
import os
import subprocess
import time
from pathlib import Path
from statistics import geometric_mean

import duckdb
import polars

import measure
from report import chart
from suites import CHARTED, SUITES
from tables import DERIVED, Tables

GROUPS = {"all": list(SUITES), "others": [name for name in SUITES if name not in CHARTED]}
SETUPS = {"default": [measure.DEFAULT], "plain": [measure.PLAIN], "both": [measure.DEFAULT, measure.PLAIN]}
TARGET = measure.ROOT / "benchmarks/target"
PUBLISHED_ROWS = 10_000_000


def parse_arguments():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="suites:\n" + "\n".join(f"  {name:10} {suite.__doc__}" for name, suite in SUITES.items())
               + "\n  others     every suite but workloads and everyday\n  all        every suite")
    parser.add_argument("suites", nargs="*", metavar="SUITE", default=list(CHARTED), help="default: workloads everyday")
    parser.add_argument("--rows", type=int, default=PUBLISHED_ROWS, help="default: %(default)s")
    parser.add_argument("--data", type=Path, metavar="DIR", help="where tables are kept; default: under target/")
    parser.add_argument("--repeats", type=int, default=3, metavar="N", help="report the best of N calls; default: 3")
    parser.add_argument("--setup", choices=SETUPS, default="both", help="of the suites with peers; default: both")
    parser.add_argument("--only", nargs="+", metavar="CASE", help="only these cases of simd and the suites with peers")
    parser.add_argument("--jdbc", action="store_true", help="add DuckDB through JDBC to the peers")
    parser.add_argument("--prepare", action="store_true", help="build the jar, write every table, and stop")
    parser.add_argument("--output", type=Path, default=TARGET / "results", metavar="DIR",
                        help="where each suite's table is written; default: target/results")
    parser.add_argument("--chart", type=Path, metavar="FILE",
                        help="default: docs/speed.svg after a full run of workloads and everyday, otherwise speed.svg in --output")
    arguments = parser.parse_args()
    arguments.suites = [suite for name in arguments.suites for suite in GROUPS.get(name, [name])]
    if unknown := set(arguments.suites) - set(SUITES):
        parser.error(f"unknown suite: {', '.join(sorted(unknown))}")
    if arguments.rows < 1000 or arguments.repeats < 1:
        parser.error("--rows must be at least 1000, and --repeats at least 1")
    return arguments


def conditions(arguments):
    java = subprocess.run([measure.JAVA, "--version"], capture_output=True, text=True, check=True).stdout.splitlines()[0]
    return (f"{arguments.rows:,} rows, {os.cpu_count()} cores, best of {arguments.repeats} calls; "
            f"{java}, DuckDB {duckdb.__version__}, Polars {polars.__version__}.\n")


def write_chart(arguments, bench, groups):
    complete = all(len(groups.get(label, ())) == len(cases) for label, cases in CHARTED.values())
    full = arguments.rows == PUBLISHED_ROWS and arguments.setup == "both" and complete
    file = arguments.chart or (measure.ROOT / "docs" if full else arguments.output) / "speed.svg"
    file.parent.mkdir(parents=True, exist_ok=True)
    title = f"Speed-up over the faster of DuckDB and Polars ({arguments.rows:,} rows, {os.cpu_count()} cores)"
    file.write_text(chart(title, [setup.name for setup in bench.setups], groups), encoding="utf-8")
    measure.progress(f"wrote {file}")
    every = [ratios for speed_ups in groups.values() for ratios in speed_ups.values()]
    for setup, ratios in zip(bench.setups, zip(*every)):
        print(f"{setup.name}, on the {len(every)} workloads so far: geometric mean {geometric_mean(ratios):.2f}, "
              f"worst {min(ratios):.2f}.\n", flush=True)


def main():
    arguments = parse_arguments()
    tables = Tables((arguments.data or TARGET / f"data-{arguments.rows}").resolve(), arguments.rows)
    measure.build_jar()
    if arguments.prepare:
        for name in ("shuffled", *DERIVED):
            measure.progress(tables.path(name))
        return
    bench = measure.Bench(tables, SETUPS[arguments.setup], arguments.repeats, arguments.only, arguments.jdbc)
    arguments.output.mkdir(parents=True, exist_ok=True)
    preamble = conditions(arguments)
    print(preamble, flush=True)
    charted = {}
    for name in arguments.suites:
        start = time.monotonic()
        report = SUITES[name](bench)
        print(report.markdown(), flush=True)
        (arguments.output / f"{name}.md").write_text(f"{report.markdown()}\n{preamble}", encoding="utf-8")
        if name in CHARTED:
            charted[CHARTED[name][0]] = report.speed_ups
            write_chart(arguments, bench, charted)
        measure.progress(f"{name} took {time.monotonic() - start:.0f} s")


if __name__ == "__main__":
    main()
