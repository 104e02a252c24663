"""A neighbour for each everyday workload, in the same order, with other functions, keys, types, predicates and limits.

The engine is not tuned on them, so they show how far the tuning on those carries.
"""

import polars as pl
from polars import col as c

from everyday import W, by, cols, trailing

RUNNING = "ROWS UNBOUNDED PRECEDING"
WHOLE = "ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING"
WEEK = "PARTITION BY date_trunc('week', t)"
MINUTES = (30, 360, 4320)


def streaks(f):
    starts = ((c.q >= 500) != (c.q >= 500).shift()).fill_null(True).cast(pl.Int64).cum_sum()
    return f.with_columns(n=starts.over("s")).select(c.n, r=c.q.sum().over("s", "n"))


# name: (table, SQL select list or statement on the table t, Polars query)
WORKLOADS = {
    "overall-mean": ("shuffled", "avg(q) OVER () AS r", cols(c.q.mean().over(pl.lit(1)))),
    "three-summaries": ("shuffled", "min(t) OVER (PARTITION BY s) AS r0, avg(x) OVER (PARTITION BY q) AS r1, "
                        "count(x) OVER (PARTITION BY h) AS r2", cols(c.t.min().over("s"), c.x.mean().over("q"), c.x.count().over("h"))),
    "last-by-quantity": ("shuffled", f"last_value(h) OVER (PARTITION BY q ORDER BY t {WHOLE}) AS r", cols(by(c.h.last(), "q", "t"))),
    "moving-total": ("shuffled", "sum(q) OVER (ORDER BY t DESC ROWS 19 PRECEDING) AS r",
                     lambda f: f.select("t", "q").sort("t", descending=True).select(c.q.rolling_sum(20, min_samples=1))),
    "nearby-mean": ("h2o", "avg(v2) OVER (PARTITION BY id1 ORDER BY id3 RANGE 5000 PRECEDING) AS r",
                    cols(c.v2.rolling_mean_by("id3", "5000i", closed="both").over("id1"))),
    "five-largest": ("shuffled", "SELECT g, t, h FROM t QUALIFY dense_rank() OVER (PARTITION BY g ORDER BY h DESC) <= 5",
                     lambda f: f.select("g", "t", "h").filter(c.h.rank("dense", descending=True).over("g") <= 5)),
    "yearly-total": ("roll", f"sum(v2) {trailing(365, 'id2')} AS r", cols(c.v2.rolling_sum(365))),
    "lower-quartile": ("roll", f"quantile_cont(v2, 0.25) {trailing(2000)} AS r", cols(c.v2.rolling_quantile(0.25, "linear", 2000))),
    "price-channel": ("roll", ", ".join(f"{f}(v1) {trailing(20)} AS {f}20" for f in ("min", "max", "avg")),
                      cols(c.v1.rolling_min(20), c.v1.rolling_max(20), c.v1.rolling_mean(20))),
    "running-spread": ("roll", f"sum(abs(v1 - v2)) OVER (ORDER BY id2 {RUNNING}) AS r", cols((c.v1 - c.v2).abs().cum_sum())),
    "weekly-slope": ("roll", "(lead(v2, 7) OVER () - v2) / 7 AS r", cols((c.v2.shift(-7) - c.v2) / 7)),
    "first-of-month": ("shuffled", "SELECT * FROM t QUALIFY rank() OVER (PARTITION BY s, month(t) ORDER BY t) = 1",
                       lambda f: f.filter(c.t == c.t.min().over("s", c.t.dt.month()))),
    "streaks": ("arrival", "SELECT n, sum(q) OVER (PARTITION BY s, n) AS r FROM (SELECT s, q, sum(b) OVER (PARTITION BY s ORDER BY t "
                f"{RUNNING}) AS n FROM (SELECT s, t, q, CASE WHEN (q >= 500) = (lag(q) OVER (PARTITION BY s ORDER BY t) >= 500) "
                "THEN 0 ELSE 1 END AS b FROM t))", streaks),
    "text-after-next": ("shuffled", "lead(s, 2) OVER (PARTITION BY q ORDER BY t) AS r", cols(by(c.s.shift(-2), "q", "t"))),
    "weekly-scaling": ("arrival", f"(x - min(x) OVER ({WEEK})) / (max(x) OVER ({WEEK}) - min(x) OVER ({WEEK})) AS r",
                       cols(((c.x - c.x.min()) / (c.x.max() - c.x.min())).over(c.t.dt.truncate("1w")))),
    "upper-quartile": ("arrival", "quantile_cont(q, 0.75) OVER (PARTITION BY s) AS r", cols(c.q.quantile(0.75, "linear").over("s"))),
    "decimal-revenue": ("shuffled", "sum(CAST(x AS decimal(12, 3)) * q) OVER (PARTITION BY g) AS r",
                        cols((c.x.cast(pl.Decimal(12, 3)) * c.q).sum().over("g"))),
    "recent-extremes": ("arrival", ", ".join(f"{f}(h) OVER (PARTITION BY q ORDER BY t RANGE INTERVAL {m} MINUTE PRECEDING) AS {f}{m}"
                                             for f in ("min", "max") for m in MINUTES),
                        cols(*(getattr(c.h, f"rolling_{f}_by")("t", f"{m}m", closed="both").over("q")
                               for f in ("min", "max") for m in MINUTES))),
    "newest-first": ("shuffled", "SELECT q, t, h, row_number() OVER (PARTITION BY q ORDER BY t DESC) AS r FROM t ORDER BY q, t DESC",
                     lambda f: f.select("q", "t", "h").sort("q", "t", descending=[False, True])
                     .with_columns(r=pl.int_range(1, pl.len() + 1).over("q"))),
    "narrow-band": ("arrival", f"SELECT t, sum(q) OVER ({W} {RUNNING}) AS r FROM t WHERE x BETWEEN 90 AND 95 AND s LIKE '%5'",
                    lambda f: f.filter(c.x.is_between(90, 95), c.s.str.ends_with("5")).select(c.t, c.q.cum_sum().over("g"))),
}

# Polars sorts its rows, so only DuckDB checks it.
UNLIKE_IN_POLARS = {"moving-total"}
