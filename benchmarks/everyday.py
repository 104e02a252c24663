"""The 20 everyday workloads, in SQL for Mullion and DuckDB and as queries for Polars.

h2o-* have the shapes of DataFusion's h2o window suite, roll-* those of db-benchmark's rollfun, and job-* are common
requests on the reference tables.
"""

import polars as pl
from polars import col as c

W = "PARTITION BY g ORDER BY t"
WITHIN_3 = c.v2.rolling_sum_by((c.v2 * 1e6).round().cast(pl.Int64), "3000000i", closed="both")


def cols(*exprs):
    return lambda f: f.select(e.alias(f"r{i}") for i, e in enumerate(exprs))


def by(expr, key, order):
    return expr.over(key, order_by=order)


def sessions(f):
    new = (c.t.diff() > pl.duration(hours=2)).fill_null(True).cast(pl.Int64).cum_sum()
    return f.with_columns(n=new.over("g")).select(c.n, r=pl.len().over("g", "n"))


def trailing(n, order="id1"):
    return f"OVER (ORDER BY {order} ROWS {n - 1} PRECEDING)"


# name: (table, SQL select list or statement on the table t, Polars query)
WORKLOADS = {
    "h2o-total": ("h2o", "sum(v2) OVER () AS r", cols(c.v2.sum().over(pl.lit(1)))),
    "h2o-three-totals": ("h2o", ", ".join(f"sum(v2) OVER (PARTITION BY id{i}) AS r{i}" for i in (1, 2, 3)),
                         cols(*(c.v2.sum().over(f"id{i}") for i in (1, 2, 3)))),
    "h2o-first": ("h2o", "first_value(v2) OVER (PARTITION BY id2 ORDER BY id3) AS r", cols(by(c.v2.first(), "id2", "id3"))),
    "h2o-moving": ("h2o", f"avg(v2) {trailing(101, 'id3')} AS r",
                   lambda f: f.select("id3", "v2").sort("id3").select(c.v2.rolling_mean(101, min_samples=1))),
    "h2o-range-by": ("h2o", "sum(v2) OVER (PARTITION BY id2 ORDER BY v2 RANGE 3 PRECEDING) AS r", cols(WITHIN_3.over("id2"))),
    "h2o-top2": ("h2o", "SELECT id2 AS k, v2 FROM t QUALIFY row_number() OVER (PARTITION BY id2 ORDER BY v2 DESC) <= 2",
                 lambda f: f.select(k=c.id2, v2=c.v2).filter(c.v2.rank("ordinal", descending=True).over("k") <= 2)),
    "roll-mean": ("roll", f"avg(v1) {trailing(10_000)} AS r", cols(c.v1.rolling_mean(10_000))),
    "roll-median": ("roll", f"median(v1) {trailing(10_000)} AS r", cols(c.v1.rolling_median(10_000))),
    "roll-multi": ("roll", ", ".join(f"avg({v}) {trailing(n)} AS {v}_{n}" for v in ("v1", "v2") for n in (9_950, 10_050)),
                   cols(*(c(v).rolling_mean(n) for v in ("v1", "v2") for n in (9_950, 10_050)))),
    "roll-cumsum": ("roll", "sum(v1) OVER (ORDER BY id1 ROWS UNBOUNDED PRECEDING) AS r", cols(c.v1.cum_sum())),
    "roll-diff": ("roll", "v1 - lag(v1) OVER () AS r", cols(c.v1.diff())),
    "job-latest": ("shuffled", "SELECT * FROM t QUALIFY row_number() OVER (PARTITION BY h ORDER BY t DESC) = 1",
                   lambda f: f.filter(c.t == c.t.max().over("h"))),
    "job-sessions": ("arrival", f"SELECT n, count(*) OVER (PARTITION BY g, n) AS r FROM (SELECT g, sum(b) OVER ({W} ROWS UNBOUNDED "
                     f"PRECEDING) AS n FROM (SELECT g, t, CASE WHEN t - lag(t) OVER ({W}) <= INTERVAL 2 HOUR THEN 0 ELSE 1 END AS b FROM t))",
                     sessions),
    "job-lag-text": ("arrival", "lag(s) OVER (PARTITION BY q ORDER BY t) AS r", cols(c.s.shift().over("q"))),
    "job-daily-zscore": ("arrival", "(x - avg(x) OVER (PARTITION BY CAST(t AS date))) / stddev(x) OVER (PARTITION BY CAST(t AS date)) AS r",
                         cols(((c.x - c.x.mean()) / c.x.std()).over(c.t.dt.date()))),
    "job-group-median": ("shuffled", "median(x) OVER (PARTITION BY g) AS r", cols(c.x.median().over("g"))),
    "job-decimal": ("arrival", f"sum(CAST(x AS decimal(18, 2))) OVER ({W} ROWS UNBOUNDED PRECEDING) AS r",
                    cols(c.x.cast(pl.Decimal(18, 2)).cum_sum().over("g"))),
    "job-velocity": ("arrival", ", ".join(f"{f}(x) OVER ({W} RANGE INTERVAL {h} HOUR PRECEDING) AS {f}{h}"
                                          for f in ("sum", "max") for h in (1, 24, 168)),
                     cols(*(getattr(c.x, f"rolling_{f}_by")("t", f"{h}h", closed="both").over("g")
                            for f in ("sum", "max") for h in (1, 24, 168)))),
    "job-sorted-output": ("shuffled", f"SELECT g, t, s, x - lag(x) OVER ({W}) AS r FROM t ORDER BY g, t",
                          lambda f: f.select("g", "t", "s", "x").sort("g", "t").select("g", "t", "s", r=c.x.diff().over("g"))),
    "job-filtered": ("arrival", f"SELECT t, x - lag(x) OVER ({W}) AS r FROM t WHERE q < 500 AND s LIKE 'customer-1%'",
                     lambda f: f.filter(c.q < 500, c.s.str.starts_with("customer-1")).select(c.t, c.x.diff().over("g"))),
}

# Polars sorts the rows of the first, and measures the frame of the second in integers, so only DuckDB checks them.
UNLIKE_IN_POLARS = {"h2o-moving", "h2o-range-by"}
