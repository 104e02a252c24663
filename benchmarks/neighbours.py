"""Twenty requests like the everyday ones, with other functions, keys, types, predicates and limits.

The engine is not tuned on them, so they show how far the tuning on those carries.
"""

from datetime import datetime

import polars as pl
from polars import col as c

from everyday import W, by, cols, trailing

RUNNING = "ROWS UNBOUNDED PRECEDING"

# name: (table, SQL select list or statement on the table t, Polars query)
WORKLOADS = {
    "above-overall-mean": ("shuffled", "x - avg(x) OVER () AS r", cols(c.x - c.x.mean())),
    "least-by-user": ("shuffled", "min(x) OVER (PARTITION BY h) AS r", cols(c.x.min().over("h"))),
    "variance-by-hour": ("shuffled", "var_samp(x) OVER (PARTITION BY g, hour(t)) AS r", cols(c.x.var().over("g", c.t.dt.hour()))),
    "ninth-decile": ("h2o", "quantile_cont(v2, 0.9) OVER (PARTITION BY id2) AS r", cols(c.v2.quantile(0.9, "linear").over("id2"))),
    "first-by-text": ("shuffled", "first_value(q) OVER (PARTITION BY s ORDER BY t DESC) AS r", cols(by(c.q.last(), "s", "t"))),
    "percent-rank": ("h2o", "percent_rank() OVER (PARTITION BY id1 ORDER BY v2) AS r",
                     cols(((c.v2.rank("min") - 1) / (pl.len() - 1)).over("id1"))),
    "visit-number": ("arrival", "row_number() OVER (PARTITION BY s ORDER BY t) AS r", cols(pl.int_range(1, pl.len() + 1).over("s"))),
    "lowest-three": ("h2o", "SELECT id2, id3, v2 FROM t QUALIFY rank() OVER (PARTITION BY id2 ORDER BY id3) < 4",
                     lambda f: f.select("id2", "id3", "v2").filter(c.id3.rank("min").over("id2") < 4)),
    "earliest-by-day": ("shuffled", "SELECT t, s, q FROM t QUALIFY row_number() OVER (PARTITION BY g, CAST(t AS date) ORDER BY t) = 1",
                        lambda f: f.filter(c.t == c.t.min().over("g", c.t.dt.date())).select("t", "s", "q")),
    "series-max": ("roll", f"max(v1) {trailing(60)} AS r", cols(c.v1.rolling_max(60))),
    "series-variance": ("roll", f"var_samp(v2) {trailing(250, 'id2')} AS r", cols(c.v2.rolling_var(250))),
    "series-crossover": ("roll", f"avg(v1) {trailing(50)} - avg(v1) {trailing(200)} AS r",
                         cols(c.v1.rolling_mean(50) - c.v1.rolling_mean(200))),
    "series-growth": ("roll", "lead(v2, 12) OVER (ORDER BY id1) / v2 - 1 AS r", cols(c.v2.shift(-12) / c.v2 - 1)),
    "series-range-sum": ("roll", "sum(v2) OVER (ORDER BY id2 RANGE 1000 PRECEDING) AS r",
                         cols(c.v2.rolling_sum_by("id2", "1000i", closed="both"))),
    "running-low": ("arrival", f"min(q) OVER (PARTITION BY s ORDER BY t {RUNNING}) AS r", cols(c.q.cum_min().over("s"))),
    "changed-text": ("arrival", "s <> lag(s) OVER (PARTITION BY h ORDER BY t) AS r", cols((c.s != c.s.shift()).over("h"))),
    "running-revenue": ("shuffled", f"sum(x * q) OVER ({W} {RUNNING}) AS r", cols(by((c.x * c.q).cum_sum(), "g", "t"))),
    "three-hour-mean": ("arrival", "avg(q) OVER (PARTITION BY s ORDER BY t RANGE INTERVAL 3 HOUR PRECEDING) AS r",
                        cols(c.q.rolling_mean_by("t", "3h", closed="both").over("s"))),
    "some-customers": ("shuffled", f"SELECT t, max(q) OVER ({W} ROWS 9 PRECEDING) AS r FROM t WHERE g BETWEEN 100 AND 299 AND "
                       "t >= TIMESTAMP '2024-06-01'",
                       lambda f: f.filter(c.g.is_between(100, 299), c.t >= datetime(2024, 6, 1))
                       .select(c.t, r=by(c.q.rolling_max(10, min_samples=1), "g", "t"))),
    "sorted-ranks": ("h2o", "SELECT id1, id3, rank() OVER (PARTITION BY id1 ORDER BY id3) AS r FROM t ORDER BY id1, id3",
                     lambda f: f.select("id1", "id3").sort("id1", "id3").with_columns(r=pl.int_range(1, pl.len() + 1).over("id1"))),
}

UNLIKE_IN_POLARS = set()
