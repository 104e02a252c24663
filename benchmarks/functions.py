"""The element-wise functions and casts, one at a time, beside DuckDB and Polars."""

import math
import tempfile
import time
from datetime import timedelta
from pathlib import Path
from statistics import geometric_mean

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
from polars import col as c

from measure import Case, progress
from report import Report, ms, ratio
from tables import DERIVED

CHECKED_ROWS = 20_000
SLOW_MS = 300
ZONE = "America/New_York"


def numbers(tables, rng):
    """x has 1% nulls, y is between -1 and 1, n is large, g and q are below 1,000, and p is a price."""
    table, n = tables.read("shuffled"), tables.rows
    cents = pl.Series(rng.integers(0, 10**7, n)).cast(pl.Decimal(18, 0))
    return table.select(["g", "x"]).append_column("q", table["q"].cast(pa.int64())).append_column(
        "y", [rng.uniform(-1, 1, n)]).append_column("n", [rng.integers(-10**12, 10**12, n)]).append_column(
        "p", (cents.cast(pl.Decimal(18, 2)) / 100).cast(pl.Decimal(18, 2)).to_arrow())


def times(tables, rng):
    """t and u are times of one year in no order, z is t in a zone with summer time, and d is any day of 80 years."""
    t, n = tables.read("shuffled")["t"], tables.rows
    return pa.table({"t": t, "u": tables.read("arrival")["t"], "z": t.cast(pa.timestamp("us", ZONE)),
                     "d": pa.array(rng.integers(0, 30_000, n, dtype=np.int32), pa.date32()), "k": rng.integers(1, 13, n)})


def texts(tables, rng):
    """s is a name such as customer-07919, and the others spell an integer, a price, a date and a timestamp."""
    table, n = tables.read("shuffled"), tables.rows
    spelt = {"i": pa.array(rng.integers(-10**9, 10**9, n)), "f": pa.array(rng.integers(0, 10**7, n) / 100),
             "d": table["t"].cast(pa.date32()), "t": table["t"]}
    return pa.table({"s": table["s"]} | {name: column.cast(pa.string()) for name, column in spelt.items()})


DERIVED.update(numbers=numbers, times=times, texts=texts)

# By table: the SQL of both Mullion and DuckDB, and the same in Polars.
FUNCTIONS = {
    "numbers": [
        ("x + y", c.x + c.y), ("x * 1.5", c.x * 1.5), ("x / y", c.x / c.y), ("x % 7", c.x % 7),
        ("n + q", c.n + c.q), ("n * q", c.n * c.q), ("q // 7", c.q // 7), ("q % 7", c.q % 7), ("q % (g + 1)", c.q % (c.g + 1)),
        ("-x", -c.x), ("abs(y)", c.y.abs()), ("abs(n)", c.n.abs()), ("sign(y)", c.y.sign()), ("isnan(x)", c.x.is_nan()),
        ("round(x, 2)", c.x.round(2, "half_away_from_zero")), ("floor(x)", c.x.floor()), ("ceil(x)", c.x.ceil()),
        *((f"{name}(x)", getattr(c.x, name)()) for name in ("sqrt", "cbrt", "log10", "sin", "cos", "tan", "radians")),
        ("exp(y)", c.y.exp()), ("ln(x)", c.x.log()), ("log2(x)", c.x.log(2)), ("pow(x, 2)", c.x.pow(2)), ("pow(x, y)", c.x.pow(c.y)),
        ("asin(y)", c.y.arcsin()), ("acos(y)", c.y.arccos()), ("atan(y)", c.y.arctan()), ("atan2(y, x)", pl.arctan2(c.y, c.x)),
        ("x > 100", c.x > 100), ("g = q", c.g == c.q), ("q < 500 AND y > 0", (c.q < 500) & (c.y > 0)), ("x IS NULL", c.x.is_null()),
        ("q IN (1, 2, 3, 5, 8, 13, 21, 34, 55, 89)", c.q.is_in([1, 2, 3, 5, 8, 13, 21, 34, 55, 89])),
        ("CASE WHEN y > 0 THEN x ELSE y END", pl.when(c.y > 0).then(c.x).otherwise(c.y)), ("coalesce(x, y)", pl.coalesce(c.x, c.y)),
        ("nullif(q, 0)", pl.when(c.q != 0).then(c.q)), ("greatest(n, q)", pl.max_horizontal(c.n, c.q)),
        ("least(x, y)", pl.min_horizontal(c.x, c.y)),
        ("p + p", c.p + c.p), ("p * q", c.p * c.q), ("p > 500", c.p > 500), ("round(p, 1)", c.p.round(1, "half_away_from_zero")),
        ("n::double", c.n.cast(pl.Float64)), ("q::integer", c.q.cast(pl.Int32)), ("x::bigint", c.x.round().cast(pl.Int64)),
        ("x::real", c.x.cast(pl.Float32)), ("x::decimal(18, 2)", c.x.cast(pl.Decimal(18, 2))), ("p::double", c.p.cast(pl.Float64)),
        ("p::decimal(18, 4)", c.p.cast(pl.Decimal(18, 4))),
        *((f"{name}::text", c(name).cast(pl.String)) for name in "nxp"),
    ],
    "times": [
        ("t::date", c.t.dt.date()), ("z::date", c.z.dt.date()), ("t::time", c.t.dt.time()), ("d::timestamp", c.d.cast(pl.Datetime("us"))),
        ("z::timestamp", c.z.dt.replace_time_zone(None)),
        *((f"{part}(t)", getattr(c.t.dt, part)()) for part in ("year", "quarter", "month", "week", "day", "hour", "minute")),
        ("isodow(t)", c.t.dt.weekday()), ("dayofyear(d)", c.d.dt.ordinal_day()), ("hour(z)", c.z.dt.hour()),
        ("epoch(t)", c.t.dt.epoch("us") / 1e6), ("epoch_ms(t)", c.t.dt.epoch("ms")),
        *((f"date_trunc('{unit}', {name})", c(name).dt.truncate(every))
          for unit, name, every in (("hour", "t", "1h"), ("week", "t", "1w"), ("month", "t", "1mo"), ("day", "z", "1d"))),
        ("date_diff('day', t, u)", (c.u.dt.date() - c.t.dt.date()).dt.total_days()),
        ("date_diff('month', t, u)", (c.u.dt.year() - c.t.dt.year()) * 12 + c.u.dt.month() - c.t.dt.month()),
        ("time_bucket(INTERVAL 15 MINUTE, t)", c.t.dt.truncate("15m")), ("t + INTERVAL 1 HOUR", c.t + timedelta(hours=1)),
        ("t + INTERVAL 1 MONTH", c.t.dt.offset_by("1mo")), ("d + 7", c.d + timedelta(days=7)),
        ("last_day(t)", c.t.dt.date().dt.month_end()), ("dayname(t)", c.t.dt.strftime("%A")), ("monthname(d)", c.d.dt.strftime("%B")),
        ("date_sub('hour', t, u)", (c.u - c.t).dt.total_hours()), ("t + to_hours(k)", c.t + pl.duration(hours=c.k)),
        ("make_date(2024, k, k)", pl.date(2024, c.k, c.k)),
        ("strftime(t, '%Y-%m-%d %H:%M')", c.t.dt.strftime("%Y-%m-%d %H:%M")), ("d::text", c.d.cast(pl.String)),
        ("t::text", c.t.cast(pl.String).str.strip_chars_end("0").str.strip_suffix(".")),
    ],
    "texts": [
        ("lower(s)", c.s.str.to_lowercase()), ("upper(s)", c.s.str.to_uppercase()), ("trim(s)", c.s.str.strip_chars(" ")),
        ("length(s)", c.s.str.len_chars()), ("substring(s, 3, 8)", c.s.str.slice(2, 8)), ("left(s, 10)", c.s.str.head(10)),
        ("right(s, 5)", c.s.str.tail(5)), ("replace(s, '-', ': ')", c.s.str.replace_all("-", ": ", literal=True)),
        ("split_part(s, '-', 2)", c.s.str.split_exact("-", 1).struct[1]), ("s || '/' || d", pl.concat_str(c.s, pl.lit("/"), c.d)),
        ("s = 'customer-07919'", c.s == "customer-07919"), ("s < 'customer-5'", c.s < "customer-5"),
        ("contains(s, '19')", c.s.str.contains("19", literal=True)), ("starts_with(s, 'customer-1')", c.s.str.starts_with("customer-1")),
        ("s LIKE 'customer-1%'", c.s.str.starts_with("customer-1")), ("s LIKE '%19'", c.s.str.ends_with("19")),
        ("s LIKE '%19%'", c.s.str.contains("19", literal=True)), ("s LIKE '%-1_9%'", c.s.str.contains("-1.9")),
        ("CASE WHEN s < 'customer-5' THEN s ELSE d END", pl.when(c.s < "customer-5").then(c.s).otherwise(c.d)),
        ("lpad(i, 12, '0')", c.i.str.pad_start(12, "0")), ("rpad(i, 12, '.')", c.i.str.pad_end(12, ".")),
        ("ltrim(i, '-1')", c.i.str.strip_chars_start("-1")), ("rtrim(s, '0')", c.s.str.strip_chars_end("0")),
        ("strpos(s, '19')", (c.s.str.find("19", literal=True) + 1).fill_null(0)),
        ("concat_ws('/', s, d)", pl.concat_str(c.s, c.d, separator="/", ignore_nulls=True)),
        ("regexp_matches(s, '[1-3]9+$')", c.s.str.contains("[1-3]9+$")),
        ("regexp_full_match(f, '[0-9]+[.][0-9]5')", c.f.str.contains("^[0-9]+[.][0-9]5$")),
        ("regexp_extract(s, '-0*([0-9]+)', 1)", c.s.str.extract("-0*([0-9]+)")),
        ("regexp_extract(d, '-([0-9]+)-', 1)", c.d.str.extract("-([0-9]+)-")),
        ("regexp_replace(s, '[^0-9]+', '', 'g')", c.s.str.replace_all("[^0-9]+", "")),
        ("i::bigint", c.i.cast(pl.Int64)), ("f::double", c.f.cast(pl.Float64)), ("f::decimal(18, 2)", c.f.cast(pl.Decimal(18, 2))),
        ("d::date", c.d.str.to_date("%Y-%m-%d")), ("t::timestamp", c.t.str.to_datetime("%Y-%m-%d %H:%M:%S%.f", time_unit="us")),
    ],
}


def functions(bench):
    """every element-wise function and cast against DuckDB and Polars"""
    lines, speed_ups = [], []
    for table, listed in FUNCTIONS.items():
        # JMH splits its parameters at commas, so a case cannot be named by its SQL.
        cases = {sql: Case(f"{table}-{i}", table, f"{sql} AS r", [polars]) for i, (sql, polars) in enumerate(listed)
                 if not bench.only or table in bench.only or sql in bench.only}
        if not cases:
            continue
        source = bench.tables.read(table).combine_chunks()
        check(bench, cases, source.slice(0, CHECKED_ROWS))
        own = bench.jmh(list(cases.values()), bench.setups[0], warmups=3).ms
        for sql, peers in time_peers(cases, source, bench.repeats):
            mullion = own[cases[sql].name]
            speed_ups.append(min(peers) / mullion)
            lines.append([f"`{sql}`".replace("|", "\\|"), *map(ms, (*peers, mullion)), ratio(speed_ups[-1])])
    if not lines:
        raise SystemExit("--only names no function, and none of the tables " + ", ".join(FUNCTIONS))
    for label, summary in (("**Geometric mean**", geometric_mean), ("**Worst**", min)):
        lines.append([label, "", "", "", ratio(summary(speed_ups))])
    return Report("Element-wise functions and casts", ["Expression", "DuckDB, ms", "Polars, ms", "Mullion, ms", "Speed-up"], lines,
                  f"Speed-ups are over the faster peer. The answers agree on the first {CHECKED_ROWS:,} rows. "
                  f"A peer's call that takes over {SLOW_MS} ms and twice as long as the other's is not repeated.")


def connect(source):
    db = duckdb.connect()
    db.execute(f"SET enable_progress_bar = false; SET TimeZone = '{ZONE}'")
    db.from_arrow(source).create("events")
    return db


def time_peers(cases, source, repeats):
    """Yields the SQL of each case, with the milliseconds of DuckDB and of Polars."""
    frame = pl.from_arrow(source)
    with connect(source) as db:
        db.execute("SET preserve_insertion_order = false")
        for sql, case in cases.items():
            progress(f"DuckDB and Polars: {sql}")
            calls = (lambda: db.sql(f"SELECT {sql} FROM events").to_arrow_table(), lambda: frame.lazy().select(case.polars).collect())
            best = [math.inf] * len(calls)
            for _ in range(repeats):
                for peer, call in enumerate(calls):
                    if not max(SLOW_MS, 2 * min(best)) < best[peer] < math.inf:
                        best[peer] = min(best[peer], milliseconds(call))
            yield sql, best


def milliseconds(call):
    """The result is freed once the clock has stopped."""
    start = time.perf_counter()
    _result = call()
    return (time.perf_counter() - start) * 1000


def check(bench, cases, sample):
    """Compares Polars with DuckDB here, and has Mullion count the rows on which it differs from DuckDB's columns."""
    frame, differences = pl.from_arrow(sample), []
    with connect(sample) as db:
        for i, (sql, case) in enumerate(cases.items()):
            expected = db.sql(f"SELECT {sql} FROM events").to_arrow_table().column(0)
            theirs = frame.select(case.polars).to_series().to_arrow().cast(expected.type)
            if pa.types.is_floating(expected.type):
                agrees = np.allclose(theirs.to_numpy(zero_copy_only=False), expected.to_numpy(), rtol=1e-12, atol=0, equal_nan=True)
                differs = f"coalesce(abs(({sql}) - e{i}) > 1e-12 * abs(e{i}), ({sql}) IS DISTINCT FROM e{i})"
            else:
                agrees, differs = theirs.equals(expected.combine_chunks()), f"({sql}) IS DISTINCT FROM e{i}"
            if not agrees:
                raise SystemExit(f"{sql}: Polars and DuckDB differ")
            sample = sample.append_column(f"e{i}", expected)
            differences.append(f"CAST({differs} AS bigint) AS r{i}")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "expected.arrow")
        with pa.ipc.new_file(str(file), sample.schema) as writer:
            writer.write_table(sample.combine_chunks())
        # A table named by an absolute path is found outside the folder of tables.
        case = Case("check", str(file.with_suffix("")), ", ".join(differences))
        columns = bench.jmh([case], bench.setups[0], inspect=True).inspections[case.name]["columns"]
    for sql, column in zip(cases, columns, strict=True):
        if column["magnitude"]:
            raise SystemExit(f"{sql}: Mullion and DuckDB differ on {column['magnitude']:.0f} rows")
