"""Twenty requests like the everyday ones, with other functions, keys, types, predicates and limits.

They show how far the tuning on those carries. Only series-centred-sum and one-quarter have themselves led to a change.
"""

from datetime import datetime

import polars as pl
from polars import col as c

from everyday import W, by, cols, trailing

RUNNING = "ROWS UNBOUNDED PRECEDING"

# name: (table, SQL select list or statement on the table t, Polars query)
WORKLOADS = {
    "mean-by-text": ("shuffled", "avg(q) OVER (PARTITION BY s) AS r", cols(c.q.mean().over("s"))),
    "range-by-key": ("h2o", "max(v2) OVER (PARTITION BY id2) - min(v2) OVER (PARTITION BY id2) AS r",
                     cols((c.v2.max() - c.v2.min()).over("id2"))),
    "count-by-two-keys": ("h2o", "count(*) OVER (PARTITION BY id1, id2) AS r", cols(pl.len().over("id1", "id2"))),
    "last-by-key": ("h2o", "last_value(v2) OVER (PARTITION BY id1 ORDER BY id3 ROWS BETWEEN UNBOUNDED PRECEDING AND "
                    "UNBOUNDED FOLLOWING) AS r", cols(by(c.v2.last(), "id1", "id3"))),
    "dense-rank-integers": ("shuffled", "dense_rank() OVER (PARTITION BY g ORDER BY q) AS r", cols(c.q.rank("dense").over("g"))),
    "lead-by-text": ("shuffled", "lead(q, 3) OVER (PARTITION BY s ORDER BY t) AS r", cols(by(c.q.shift(-3), "s", "t"))),
    "first-five-by-text": ("shuffled", "SELECT s, t, x FROM t QUALIFY rank() OVER (PARTITION BY s ORDER BY t) <= 5",
                           lambda f: f.select("s", "t", "x").filter(c.t.rank("min").over("s") <= 5)),
    "top-100-of-ten": ("h2o", "SELECT id1, id3 FROM (SELECT id1, id3, row_number() OVER (PARTITION BY id1 ORDER BY id3 DESC) "
                       "AS n FROM t) WHERE n <= 100",
                       lambda f: f.select("id1", "id3").filter(c.id3.rank("ordinal", descending=True).over("id1") <= 100)),
    "series-min": ("roll", f"min(v2) {trailing(500, 'id2')} AS r", cols(c.v2.rolling_min(500))),
    "series-stddev": ("roll", f"stddev_samp(v1) {trailing(2000)} AS r", cols(c.v1.rolling_std(2000))),
    "series-centred-sum": ("roll", "sum(id2) OVER (ORDER BY id1 ROWS BETWEEN 50 PRECEDING AND 50 FOLLOWING) AS r",
                           cols(c.id2.rolling_sum(101, center=True))),
    "series-drawdown": ("roll", f"v1 / max(v1) OVER (ORDER BY id1 {RUNNING}) - 1 AS r", cols(c.v1 / c.v1.cum_max() - 1)),
    "series-log-return": ("roll", "ln(v2 / lag(v2, 5) OVER (ORDER BY id2)) AS r", cols((c.v2 / c.v2.shift(5)).log())),
    "gap-by-user": ("arrival", "date_diff('second', lag(t) OVER (PARTITION BY h ORDER BY t), t) AS r",
                    cols(c.t.dt.epoch("s").diff().over("h"))),
    "monthly-share": ("shuffled", "q / sum(q) OVER (PARTITION BY g, date_trunc('month', t)) AS r",
                      cols(c.q / c.q.sum().over("g", c.t.dt.truncate("1mo")))),
    "distinct-by-key": ("shuffled", "count(DISTINCT q) OVER (PARTITION BY g) AS r", cols(c.q.n_unique().over("g"))),
    "conditional-count": ("arrival", f"sum(CASE WHEN x > 120 THEN 1 ELSE 0 END) OVER ({W} RANGE INTERVAL 1 DAY PRECEDING) AS r",
                          cols((c.x > 120).fill_null(False).cast(pl.Int64).rolling_sum_by("t", "1d", closed="both").over("g"))),
    "fill-forward": ("shuffled", f"last_value(x IGNORE NULLS) OVER ({W}) AS r", cols(by(c.x.forward_fill(), "g", "t"))),
    "one-quarter": ("shuffled", f"SELECT t, sum(q) OVER ({W} {RUNNING}) AS r FROM t WHERE t >= TIMESTAMP '2024-01-01' AND "
                    "t < TIMESTAMP '2024-04-01' AND x > 90",
                    lambda f: f.filter(c.t >= datetime(2024, 1, 1), c.t < datetime(2024, 4, 1), c.x > 90)
                    .select(c.t, r=by(c.q.cast(pl.Int64).cum_sum(), "g", "t"))),
    "largest-jumps": ("arrival", f"SELECT g, t, abs(x - lag(x) OVER ({W})) AS r FROM t ORDER BY r DESC NULLS LAST LIMIT 1000",
                      lambda f: f.select("g", "t", r=c.x.diff().abs().over("g"))
                      .sort("r", descending=True, nulls_last=True).head(1000)),
}

UNLIKE_IN_POLARS = set()
