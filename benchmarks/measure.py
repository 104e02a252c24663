"""Times cases in Mullion, through JMH, and in the Python builds of DuckDB and Polars."""

import json
import math
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import duckdb
import polars as pl
import pyarrow as pa

import agreement

ROOT = Path(__file__).resolve().parent.parent
JAR = ROOT / "benchmarks/target/benchmarks.jar"
JAVA = str(Path(os.environ["JAVA_HOME"]) / "bin/java") if "JAVA_HOME" in os.environ else "java"


@dataclass(frozen=True)
class Case:
    """A request on a table. With `batch_rows` the table comes through an ArrowReader; no `threads` means all cores.

    Polars runs the expressions `polars`, or else `query`, a function of a LazyFrame. Its rows are compared with
    Mullion's unless `unlike_in_polars`. With `may_time_out`, DuckDB is stopped once it is far behind Polars.
    """

    name: str
    table: str
    request: str
    polars: list = field(default_factory=list)
    language: str = "sql"
    threads: int = 0
    batch_rows: int = 0
    query: Callable | None = None
    unlike_in_polars: bool = False
    may_time_out: bool = False

    @property
    def is_statement(self):
        return self.request.startswith("SELECT")

    def in_polars(self, frame):
        if self.query:
            return self.query(frame)
        return frame.select(expression.alias(f"r{i}") for i, expression in enumerate(self.polars))


@dataclass(frozen=True)
class Setup:
    name: str
    plain_allocator: bool = False
    jvm_flags: tuple = ()


DEFAULT = Setup("Default", jvm_flags=("--add-modules=jdk.incubator.vector",))
PLAIN = Setup("Plain", plain_allocator=True)
FAR_BEHIND = 3
LEAD_IN_MS = 500


@dataclass(frozen=True)
class Run:
    """What one JVM measured: milliseconds by case (or by method, where there is no case), and each case's Inspection."""

    ms: dict
    inspections: dict


def progress(message):
    print(message, file=sys.stderr, flush=True)


def build_jar():
    sources = [ROOT / "pom.xml"] + [
        file for module in ("kernels", "benchmarks") for pattern in ("pom.xml", "src/main/**/*")
        for file in (ROOT / module).glob(pattern)]
    if not JAR.exists() or JAR.stat().st_mtime < max(file.stat().st_mtime for file in sources):
        progress(f"building {JAR.name}")
        subprocess.run("mvn -B -q -Dquick -Dmaven.test.skip -Pbenchmarks -pl benchmarks -am package".split(),
                       cwd=ROOT, check=True, stdout=sys.stderr)


def run_class(name, *arguments):
    """What a main class of the jar prints. Each full collection compacts, so that the heap in use is what is alive."""
    return subprocess.run([JAVA, "-Xmx4g", "-XX:+UseSerialGC", "-XX:MarkSweepAlwaysCompactCount=1",
                           "--add-opens=java.base/java.nio=ALL-UNNAMED", "-cp", JAR,
                           f"dev.mullion.benchmarks.{name}", *map(str, arguments)], stdout=subprocess.PIPE, text=True, check=True).stdout


class Bench:
    """Every figure is the best of `repeats` calls, but a peer that is far behind the other is called once."""

    def __init__(self, tables, setups, repeats, only, jdbc):
        self.tables, self.setups, self.repeats, self.only, self.with_jdbc = tables, setups, repeats, only, jdbc

    def each_setup(self, cases, benchmarks="PlanBenchmark", **job):
        return [self.jmh(cases, setup, benchmarks, **job) for setup in self.setups]

    def jmh(self, cases, setup, benchmarks="PlanBenchmark", warmups=1, inspect=False, laps=1):
        """Starts one JVM for all the cases. JMH must not fork, or each would have the JIT compiler to itself."""
        progress(f"{benchmarks}, {setup.name}: {', '.join(case.name for case in cases)}")
        with tempfile.TemporaryDirectory() as folder:
            job, scores, inspections = (Path(folder, name) for name in ("job.json", "scores.json", "inspections.json"))
            job.write_text(json.dumps({
                "plainAllocator": setup.plain_allocator,
                "warmups": warmups,
                "inspections": str(inspections) if inspect else None,
                "cases": [{"name": case.name, "table": str(self.tables.path(case.table)), "language": case.language,
                           "request": case.request, "threads": case.threads, "batchRows": case.batch_rows}
                          for case in cases]}))
            jvm = subprocess.run(
                [JAVA, "-Xmx4g", *setup.jvm_flags, f"-Dmullion.job={job}", "-jar", JAR, benchmarks, "-f", "0",
                 "-i", str(self.repeats), "-p", "name=" + ",".join(case.name for case in cases),
                 "-p", "lap=" + ",".join(map(str, range(laps))), "-foe", "true", "-rf", "json", "-rff", scores],
                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
            if jvm.returncode:
                raise SystemExit(f"{jvm.stdout}\n{benchmarks} failed")
            ms = {}
            for score in json.loads(scores.read_text()):
                name = score.get("params", {}).get("name", score["benchmark"].rpartition(".")[2])
                ms[name] = min(ms.get(name, math.inf), *score["primaryMetric"]["rawData"][0])
            return Run(ms, json.loads(inspections.read_text()) if inspect else {})

    def peers(self, cases, runs):
        """Each peer's milliseconds by case, once its answer has been checked against those of the runs.

        The peers get the easier job: DuckDB reads its own table and returns rows in any order, and Polars is not asked
        to sort a table that is already in order. A time is infinite where DuckDB was stopped.
        """
        ms = {"DuckDB": {}, "Polars": {}}
        for name in dict.fromkeys(case.table for case in cases):
            source = self.tables.read(name).combine_chunks()
            with duckdb.connect() as db:
                db.execute("SET enable_progress_bar = false; SET preserve_insertion_order = false")
                db.from_arrow(source).create("t")
                whole = pl.from_arrow(source)
                for case in (case for case in cases if case.table == name):
                    progress(f"DuckDB and Polars: {case.name}")
                    frame = in_batches(source, case.batch_rows) if case.batch_rows else whole
                    answers = [run.inspections[case.name]["columns"] for run in runs]
                    for peer, time_ms in self.race(case, db, frame, answers).items():
                        ms[peer][case.name] = time_ms
        if self.with_jdbc:
            ms["DuckDB JDBC"] = self.jmh(cases, DEFAULT, "DuckDbBenchmark").ms
        return ms

    def race(self, case, db, frame, answers):
        """Checks the first call of each peer, then repeats the calls of those that could be the faster."""
        statement = case.request if case.is_statement else f"SELECT {case.request} FROM t"
        calls = {"DuckDB": lambda: db.sql(statement).to_arrow_table(),
                 # A broadcast total becomes a real column when it is asked for.
                 "Polars": lambda: case.in_polars(frame.lazy()).collect().get_columns()}
        ms = {}
        ms["Polars"], columns = timed(calls["Polars"])
        agreement.check_rows(case, answers, columns, frame)
        del columns
        seconds = 2 + FAR_BEHIND * ms["Polars"] / 1000 if case.may_time_out else threading.TIMEOUT_MAX
        ms["DuckDB"], table = timed_until(calls["DuckDB"], seconds, db.interrupt)
        if table is not None:
            agreement.check_totals(case.name, answers, table)
        del table
        close = [peer for peer in calls if ms[peer] <= FAR_BEHIND * min(ms.values())]
        return ms | {peer: min([ms[peer], *(timed(calls[peer])[0] for _ in range(self.further_calls(ms[peer])))])
                     for peer in close}

    def further_calls(self, first_ms):
        """A short call of a peer's gets as long a lead-in as PlanBenchmark gives Mullion's, and all of it counts."""
        return self.repeats - 1 + int(LEAD_IN_MS / max(first_ms, 5))

    def best(self, call):
        """The least milliseconds of a call, and its last result."""
        least = math.inf
        for _ in range(self.repeats):
            result = None
            time_ms, result = timed(call)
            least = min(least, time_ms)
        return least, result


def timed(call):
    start = time.perf_counter()
    result = call()
    return (time.perf_counter() - start) * 1000, result


def timed_until(call, seconds, interrupt):
    """As `timed`, but an infinite time and no result if the call had to be interrupted."""
    timer = threading.Timer(seconds, interrupt)
    timer.start()
    start = time.perf_counter()
    try:
        return timed(call)
    except (duckdb.InterruptException, OSError):
        if time.perf_counter() - start < 0.9 * seconds:
            raise
        return math.inf, None
    finally:
        timer.cancel()


def in_batches(table, rows):
    return pl.from_arrow(pa.Table.from_batches(table.to_batches(rows)), rechunk=False)
