"""The suites. Each measures its cases and returns a Report."""

import json
from dataclasses import replace
from statistics import geometric_mean

import breadth as broader_requests
import everyday as everyday_requests
import neighbours as neighbouring_requests
from functions import functions
from measure import DEFAULT, Case, run_class
from report import Report, ms, ratio
from tables import NULL_PERCENTS, SCALE, SMALL_BATCH_ROWS, VALUE_TYPES
from workloads import WORKLOADS, X, per_group, rows

REFERENCE = {name: Case(name, *workload) for name, workload in WORKLOADS.items()}
DELTA = REFERENCE["delta"]


def queries(module):
    """The cases of a module like everyday.py."""
    unlike = module.UNLIKE_IN_POLARS
    return {name: Case(name, table, sql, query=query, unlike_in_polars=name in unlike, may_time_out=name not in unlike)
            for name, (table, sql, query) in module.WORKLOADS.items()}


EVERYDAY = queries(everyday_requests)
CHARTED = {"workloads": ("Reference", REFERENCE), "everyday": ("Everyday", EVERYDAY)}


def delta(column="x", key="g"):
    return f"delta({column}) OVER (PARTITION BY {key} ORDER BY t) AS r"


def workloads(bench):
    """the 14 reference workloads against DuckDB and Polars"""
    return against_peers(bench, "Reference workloads", REFERENCE.values(), warmups=2)


def everyday(bench):
    """the 20 everyday workloads against DuckDB and Polars, and roll-diff against a copy"""
    return against_peers(bench, "Everyday workloads", EVERYDAY.values(), warmups=2, against_copy="roll-diff")


def neighbours(bench):
    """a neighbour of each everyday workload, against DuckDB and Polars"""
    return against_peers(bench, "Neighbouring requests", queries(neighbouring_requests).values(), warmups=2)


def breadth(bench):
    """GROUP BY, a moving rank and a per-row frame against DuckDB and Polars, and against a tenth of the rows"""
    title = "Groups, a moving rank and a per-row frame"
    cases = chosen(bench, title, queries(broader_requests).values())
    report = against_peers(bench, title, cases, warmups=2)
    tenths = [replace(case, name=f"{case.name}:tenth", table=f"tenth-{case.table}") for case in cases]
    times = bench.jmh([*cases, *tenths], DEFAULT, warmups=2, laps=2).ms
    growth = {case.name: ratio(times[case.name] / times[tenth.name]) for case, tenth in zip(cases, tenths)}
    return replace(report, headings=[*report.headings, f"Over {bench.tables.rows // SCALE:,} rows"],
                   lines=[[*line, growth.get(line[0], "")] for line in report.lines],
                   note=f"{report.note} The last column is the default set-up's time over that on a tenth of the rows.")


def shapes(bench):
    """data unlike the reference tables, against DuckDB and Polars"""
    def on(name, table, case=DELTA):
        return replace(case, name=name, table=table)

    return against_peers(bench, "Other shapes of data", [
        Case("multi-column-keys", "two-keys", "x - lag(x) OVER (PARTITION BY g, region ORDER BY d, micros) AS r",
             [X.diff().over("g", "region", order_by=["d", "micros"])]),
        on("many-text-keys", "many-texts"),
        on("string-views", "views"),
        on("heavy-ties", "ties", REFERENCE["rank"]),
        on("reversed", "reversed"),
        on("almost-sorted", "almost-sorted"),
        on("clustered-timestamps", "clustered"),
        on("key-outliers", "outliers"),
        Case("half-null", "half-null", f"avg(x) {rows(100)} AS r", [per_group(X.rolling_mean(100, min_samples=1))]),
        replace(DELTA, name="64k-row-batches", batch_rows=65_536),
    ], warmups=1)


def chosen(bench, title, cases):
    cases = [case for case in cases if not bench.only or case.name in bench.only]
    if not cases:
        raise SystemExit(f"--only names no case of: {title}")
    return cases


def against_peers(bench, title, cases, warmups=1, against_copy=None):
    cases = chosen(bench, title, cases)
    runs = bench.each_setup(cases, "PlanBenchmark|CopyBenchmark", warmups=warmups, inspect=True)
    peers = bench.peers(cases, runs)
    setups = [setup.name for setup in bench.setups]
    speed_ups = {case.name: [min(peer[case.name] for peer in peers.values()) / run.ms[case.name] for run in runs]
                 for case in cases}
    times = [*peers.values(), *(run.ms for run in runs)]
    lines = [[name, *(ms(time[name]) for time in times), *map(ratio, ratios)] for name, ratios in speed_ups.items()]
    for label, summary in (("**Geometric mean**", geometric_mean), ("**Worst**", min)):
        lines.append([label, *[""] * len(times), *(ratio(summary(ratios)) for ratios in zip(*speed_ups.values()))])
    copy = runs[0].ms["copy"]
    note = (f"Speed-ups are over the fastest peer on each row. The answers agree. The floor, copying one float64 column "
            f"between buffers already in use, is {ms(copy)} ms.")
    if against_copy in speed_ups:
        note += f" `{against_copy}` takes {ratio(runs[0].ms[against_copy] / copy)} times that ({setups[0]})."
    return Report(
        title, ["Workload", *(f"{name}, ms" for name in [*peers, *setups]), *(f"Speed-up, {name}" for name in setups)],
        lines, note, speed_ups)


def timings(bench, title, heading, cases):
    run = bench.jmh(cases, DEFAULT)
    return Report(title, [heading, "Default, ms"], [[case.name, ms(run.ms[case.name])] for case in cases])


def types(bench):
    """delta on each type of value"""
    return timings(bench, "`delta` by value type", "Type", [Case(name, "typed", delta(name)) for name in VALUE_TYPES])


def nulls(bench):
    """delta and a moving mean by share of nulls"""
    return timings(bench, "Share of nulls", "Case", [
        *(Case(f"delta-{p}%", "nulls", delta(f"x{p}")) for p in NULL_PERCENTS),
        *(Case(f"moving-mean-{p}%", "nulls", f"avg(x{p}) {rows(100)} AS r") for p in NULL_PERCENTS)])


def skew(bench):
    """delta with even and uneven partitions"""
    return timings(bench, "`delta` by skew of the partition key", "Keys", [
        Case("even", "skewed", delta()), Case("zipf", "skewed", delta(key="zipf")),
        Case("one-holds-half", "skewed", delta(key="half")),
        Case("one-holds-all", "skewed", "delta(x) OVER (ORDER BY t) AS r")])


def pairs(bench, title, sides, comparisons, laps=3):
    """Times each (label, first case, second case) and reports the first's time over the second's."""
    named = [(label, replace(first, name=f"{label}:first"), replace(second, name=f"{label}:second"))
             for label, first, second in comparisons]
    run = bench.jmh([case for _, first, second in named for case in (first, second)], DEFAULT, laps=laps)
    return ratios(title, sides, [
        (label, run.ms[first.name], run.ms[second.name]) for label, first, second in named])


def ratios(title, sides, lines):
    return Report(title, ["Case", *(f"{side}, ms" for side in sides), "Ratio"], [
        [label, ms(first), ms(second), ratio(first / second)] for label, first, second in lines])


def frames(bench):
    """frames of 100 and of 100,000 rows"""
    def case(call, width):
        return Case("", "arrival", f"{call} {rows(width, 'ORDER BY t')} AS r")

    calls = {"sum": "sum(x)", "max": "max(x)", "stddev": "stddev_samp(x)", "median": "median(x)",
             "count-distinct": "count(DISTINCT h)"}
    return pairs(bench, "Frame width, on one partition", ("100,000 rows", "100 rows"), [
        (name, case(call, 100_000), case(call, 100)) for name, call in calls.items()])


def threads(bench):
    """one thread against two"""
    cases = [DELTA, REFERENCE["rank-one-partition"], Case("delta-one-key-holds-half", "skewed", delta(key="half"))]
    return pairs(bench, "Threads", ("One thread", "Two threads"), [
        (case.name, replace(case, threads=1), replace(case, threads=2)) for case in cases])


def scaling(bench):
    """ten times the rows (about 8 GB of memory and 4 GB of disk for 100M)"""
    cases = [REFERENCE[name] for name in ("delta", "rank", "moving-median")]
    return pairs(bench, "Ten times the rows", (f"{SCALE * bench.tables.rows:,} rows", f"{bench.tables.rows:,} rows"), [
        (case.name, replace(case, table=f"large-{case.table}"), case) for case in cases], laps=2)


def dialects(bench):
    """each dialect against the same request in SQL"""
    mean = Case("", "shuffled", f"avg(x) {rows(100)} AS r")
    requests = {
        "pulse": (DELTA, json.dumps({"windows": [
            {"type": "WIN_DELTA", "field": "x", "partition_by": ["g"], "order_by": [{"field": "t"}]}]})),
        "ggaction": (mean, json.dumps({"id": "w", "partitionBy": "g", "sortBy": [{"field": "t"}], "operations": [
            {"op": "movingMean", "field": "x", "as": "r", "frame": {"preceding": 99}, "missing": "skip"}]})),
        "tamr": (mean, "WINDOW avg(x) AS r BY g ORDER BY t ROWS 99 PRECEDING;"),
        "vega": (mean, json.dumps({"type": "window", "groupby": ["g"], "sort": {"field": "t"}, "frame": [-99, 0],
                                   "ops": ["mean"], "fields": ["x"], "as": ["r"]})),
    }
    return pairs(bench, "Dialects: Pulse's delta and the others' moving mean", ("Dialect", "SQL"), [
        (language, replace(sql, language=language, request=request), sql)
        for language, (sql, request) in requests.items()])


def simd_off_and_on(bench, cases, benchmarks, laps):
    """Each side needs a JVM of its own, so they take turns to share the machine's slow spells."""
    sides = [replace(DEFAULT, name=f"SIMD {enabled}", jvm_flags=(*DEFAULT.jvm_flags, f"-Dmullion.simd={enabled}"))
             for enabled in ("false", "true")]
    turns = [[bench.jmh(cases, side, benchmarks).ms for side in sides] for _ in range(laps)]
    return [{name: min(times[name] for times in side) for name in side[0]} for side in zip(*turns)]


def simd(bench):
    """all 34 workloads with the Vector API twins off and on"""
    title = "SIMD by workload"
    cases = chosen(bench, title, (REFERENCE | EVERYDAY).values())
    off, on = simd_off_and_on(bench, cases, "PlanBenchmark", laps=2)
    gains = {name: off[name] / on[name] for name in off}
    return Report(title, ["Workload", "Off, ms", "On, ms", "Gain"],
                  [[name, ms(off[name]), ms(on[name]), ratio(gains[name])] for name in sorted(gains, key=gains.get)[::-1]],
                  f"The geometric mean of the gains is {ratio(geometric_mean(gains.values()))}.")


def loops(bench):
    """each Vector API twin against its scalar loop"""
    off, on = simd_off_and_on(bench, [DELTA], "LoopsBenchmark", laps=1)
    return Report("SIMD by loop, on 8,192 rows", ["Loop", "Scalar, µs", "Twin, µs", "Gain"],
                  [[name, f"{off[name]:.1f}", f"{on[name]:.1f}", ratio(off[name] / on[name])] for name in off])


def memory(bench):
    """working memory of delta"""
    inspection = bench.jmh([DELTA], DEFAULT, inspect=True).inspections["delta"]
    off_heap, heap = (inspection[key] / bench.tables.rows for key in ("offHeapBytes", "heapBytes"))
    return Report("Working memory of `delta`, in bytes a row", ["Off-heap", "Heap", "Total"],
                  [[f"{size:.1f}" for size in (off_heap, heap, off_heap + heap)]],
                  "Off-heap is the allocator's peak less the output. Heap is all that the call allocated, garbage included.")


def index(bench):
    """one more delta on a kept WindowIndex"""
    run = bench.jmh([DELTA], DEFAULT, "IndexBenchmark")
    return ratios("A kept `WindowIndex`", ("One more", "Building and the first"),
                  [("delta", run.ms["oneMore"], run.ms["buildAndFirst"])])


def small(bench):
    """a 1,000-row batch against DuckDB through JDBC and Arrow"""
    run = bench.jmh([replace(DELTA, table="small")], DEFAULT, "SmallBatchBenchmark")
    return ratios(f"A batch of {SMALL_BATCH_ROWS:,} rows, as the mean over the best second", ("DuckDB JDBC", "Mullion"),
                  [("delta", run.ms["duckDb"], run.ms["mullion"])])


def streams(bench):
    """a stream against one apply, single rows against more state, and the memory of a state"""
    run = bench.jmh([replace(REFERENCE["ten-features"], table="arrival")], DEFAULT, "StreamBenchmark").ms
    per_key, shorter, longer = map(float, run_class("StreamMemory", bench.tables.rows).split())
    report = ratios("Streams", ("First", "Second"), [(label, run[first], run[second]) for label, first, second in (
        ("`ten-features` in batches of 8,192 rows, to one `apply`", "inBatches", "wholeTable"),
        ("`peek` with 5,000 rows in the frames, to 50", "peekLongFrames", "peekShortFrames"),
        ("`push` with 5,000 rows in the frames, to 50", "pushLongFrames", "pushShortFrames"),
        ("`apply` on those 5,000 rows, to `peek`", "applyToHistory", "peekLongFrames"),
        ("`push` among a million keys, to a thousand", "pushManyKeys", "pushFewKeys"))])
    return replace(report, note=f"A running sum and a `lag` hold {per_key:.0f} bytes a key. With keys that come and go, the state "
                                f"is {shorter / 1e6:.1f} MB, and after ten times the rows {ratio(longer / shorter)} times that.")


SUITES = {suite.__name__: suite for suite in (
    workloads, everyday, neighbours, breadth, functions, shapes, types, frames, nulls, skew, simd, loops, threads, scaling,
    memory, index, small, dialects, streams)}
