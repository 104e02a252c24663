"""Groups, a moving rank and a frame of each row's own width."""

import polars as pl
from polars import col as c

from everyday import W, cols


def totals(key):
    """Groups in any order are the easier job, so Polars is compared on their number alone, and DuckDB on totals."""
    return "shuffled", f"SELECT {key}, sum(x) AS r FROM t GROUP BY {key}", lambda f: f.group_by(key).agg(r=c.x.sum())


def per_row_sum():
    """Polars has no such frame, so it subtracts two running totals."""
    running = c.x.fill_null(0).cum_sum()
    before = pl.int_range(pl.len()) - c.q.cast(pl.Int64) - 1
    return running - pl.when(before >= 0).then(running.gather(before.clip(0))).otherwise(0)


# name: (table, SQL select list or statement on the table t, Polars query)
WORKLOADS = {
    "thousand-groups": totals("g"),
    "thousand-text-groups": totals("s"),
    "million-groups": totals("h"),
    "moving-rank": ("arrival", f"rank(ORDER BY x) OVER ({W} ROWS 999 PRECEDING) AS r",
                    cols(c.x.rolling_rank(1000, method="min", min_samples=1).over("g"))),
    "per-row-frame": ("arrival", f"sum(x) OVER ({W} ROWS q PRECEDING) AS r", cols(per_row_sum().over("g"))),
}

UNLIKE_IN_POLARS = {"thousand-groups", "thousand-text-groups", "million-groups"}
