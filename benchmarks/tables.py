"""The benchmark tables: seeded, written as Arrow files when first needed, and reused after that."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

START = 1_700_000_000_000_000
YEAR = 365 * 86_400_000_000
SMALL_BATCH_ROWS = 1000
FILE_BATCH_ROWS = 65_536
SCALE = 10
NULL_PERCENTS = (0, 1, 10, 50, 90)
VALUE_TYPES = ("u4", "u8", "u16", "u32", "u64", "i32", "i64", "f32", "f64", "date")


class Tables:
    """A folder of tables, all derived from one year of events with the given number of rows."""

    def __init__(self, folder, rows):
        self.folder, self.rows = folder, rows
        folder.mkdir(parents=True, exist_ok=True)
        if self._file("shuffled").exists() and (found := self.read("shuffled").num_rows) != rows:
            raise SystemExit(f"{folder} holds tables of {found} rows, not {rows}: give --rows {found} or another --data")

    def path(self, name):
        if not self._file(name).exists():
            if name in ("arrival", "shuffled", "sorted"):
                self._write_reference()
            else:
                self._write(name, DERIVED[name](self, np.random.default_rng(11)))
        return self._file(name)

    def read(self, name):
        return pa.ipc.open_file(pa.memory_map(str(self.path(name)))).read_all()

    def keyed(self, name="shuffled", **columns):
        """The columns g, t and x of a reference table, with others added or put in their place."""
        table = self.read(name)
        return pa.table({key: table[key] for key in ("g", "t", "x")} | columns)

    def _file(self, name):
        return self.folder / f"{name}.arrow"

    def _write(self, name, table):
        partial = self._file(name).with_suffix(".partial")
        with pa.ipc.new_file(str(partial), table.schema) as writer:
            writer.write_table(table.combine_chunks())
        partial.rename(self._file(name))

    def _write_reference(self):
        n, rng = self.rows, np.random.default_rng(7)
        arrival = reference(rng, times(rng, n), n)
        g = arrival["g"].to_numpy()
        orders = {"arrival": np.arange(n), "shuffled": rng.permutation(n), "sorted": np.argsort(g, kind="stable")}
        for name, order in orders.items():
            self._write(name, arrival.take(order))


def reference(rng, t, rows):
    """Events at these times, of a table of so many rows. x has 1% nulls, g and s 1,000 values, and h rows / 10."""
    n = len(t)
    g = rng.integers(0, 1000, n, dtype=np.int32)
    names = pa.array([f"customer-{i * 7919 % 100_000:05d}" for i in range(1000)])
    return pa.table({
        "g": g,
        "h": rng.integers(0, rows // 10, n) * 2_654_435_761,
        "s": names.take(g),
        "t": timestamps(t),
        "x": values(rng, n),
        "q": rng.integers(0, 1000, n, dtype=np.uint32),
    })


def write_shuffled_in_batches(path, rows):
    """A table like `shuffled` in batches of a usual size, made in four bytes of memory a row."""
    rng, step = np.random.default_rng(7), YEAR // rows
    order = np.arange(rows, dtype=np.uint32)
    rng.shuffle(order)
    partial = path.with_suffix(".partial")
    with pa.ipc.new_file(str(partial), reference(rng, times(rng, 1), rows).schema) as writer:
        for first in range(0, rows, FILE_BATCH_ROWS):
            places = order[first:first + FILE_BATCH_ROWS].astype(np.int64)
            writer.write_table(reference(rng, START + places * step + rng.integers(0, step, len(places)), rows))
    partial.rename(path)


def times(rng, n):
    step = YEAR // n
    return START + np.arange(n) * step + rng.integers(0, step, n)


def timestamps(microseconds):
    return pa.array(microseconds, pa.timestamp("us"))


def values(rng, n, null_percent=1):
    return pa.array(rng.normal(100, 15, n), mask=rng.random(n) < null_percent / 100)


def events(rng, n, shuffled, keys=1000):
    t = times(rng, n)
    if shuffled:
        rng.shuffle(t)
    return pa.table({"g": rng.integers(0, keys, n, dtype=np.int32), "t": timestamps(t), "x": values(rng, n)})


def tenth(tables, rng):
    """A table like `arrival` with a tenth of its rows, and so of the values of h."""
    n = tables.rows // SCALE
    return reference(rng, times(rng, n), n)


def typed(tables, rng):
    n = tables.rows
    nulls = rng.random(n) < 0.01

    def integers(dtype, high=None):
        info = np.iinfo(dtype)
        return pa.array(rng.integers(info.min, high or info.max, n, dtype=dtype, endpoint=True), mask=nulls)

    return tables.keyed(
        u4=integers(np.uint8, 15), u8=integers(np.uint8), u16=integers(np.uint16), u32=integers(np.uint32),
        u64=integers(np.uint64), i32=integers(np.int32), i64=integers(np.int64),
        f32=values(rng, n).cast(pa.float32()), f64=values(rng, n),
        date=pa.array(rng.integers(0, 30_000, n, dtype=np.int32), pa.date32(), mask=nulls))


def with_u4(table):
    u4 = pa.field("u4", pa.uint8(), metadata={"ARROW:extension:name": "mullion.u4", "ARROW:extension:metadata": ""})
    return table.set_column(table.schema.get_field_index("u4"), u4, table["u4"])


def skewed(tables, rng):
    n, g = tables.rows, tables.read("shuffled")["g"].to_numpy()
    return tables.keyed(half=np.where(rng.random(n) < 0.5, 0, g), zipf=(rng.zipf(1.2, n) % 1000).astype(np.int32))


def two_keys(tables, rng):
    """Partitions by a number and a text, and an order by a date and then a time of day."""
    t = tables.read("shuffled")["t"].cast(pa.int64()).to_numpy()
    regions = pa.array([f"region-{i}" for i in range(20)])
    return tables.keyed(region=regions.take(rng.integers(0, 20, tables.rows)),
                        d=pa.array((t // 86_400_000_000).astype(np.int32), pa.date32()), micros=t % 86_400_000_000)


def many_texts(tables, rng):
    count = tables.rows // 10
    names = pc.binary_join_element_wise("customer", pa.array(np.arange(count) * 7919).cast(pa.string()), "-")
    return tables.keyed(g=names.take(rng.integers(0, count, tables.rows)))


def almost_sorted(tables, rng):
    """One row in a hundred arrives up to 10,000 rows late."""
    n = tables.rows
    lateness = np.where(rng.random(n) < 0.01, rng.integers(0, 10_000, n), 0)
    return tables.keyed("arrival").take(np.argsort(np.arange(n) + lateness, kind="stable"))


def clustered(tables, rng):
    """A hundred bursts in the year, each of one event a microsecond."""
    n = tables.rows
    bursts = np.sort(rng.integers(0, YEAR, 100))
    return tables.keyed(t=timestamps(rng.permutation(START + bursts[np.arange(n) * 100 // n] + np.arange(n))))


def outliers(tables, rng):
    """Ten rows whose key and time are far from all others."""
    table, far = tables.read("shuffled"), rng.choice(tables.rows, 10, replace=False)
    g, t = table["g"].to_numpy().astype(np.int64), table["t"].cast(pa.int64()).to_numpy().copy()
    g[far], t[far] = rng.integers(-2**62, 2**62, 10), rng.integers(-2**57, 2**57, 10)
    return tables.keyed(g=g, t=timestamps(t))


def h2o(tables, rng):
    """Keys of 10, 10,000 and all different values."""
    n = tables.rows
    return pa.table({"id1": rng.integers(0, 10, n), "id2": rng.integers(0, 10_000, n), "id3": rng.permutation(n),
                     "v2": rng.uniform(0, 100, n).round(6)})


def roll(tables, rng):
    """Two random walks, in order of an even and an uneven index."""
    n = tables.rows
    return pa.table({"id1": np.arange(n), "id2": np.cumsum(rng.integers(1, 4, n)),
                     "v1": 100 + np.cumsum(rng.normal(0, 0.01, n)), "v2": 100 + np.cumsum(rng.normal(0, 0.01, n))})


DERIVED = {
    "h2o": h2o,
    "roll": roll,
    "typed": lambda tables, rng: with_u4(typed(tables, rng)),
    "nulls": lambda tables, rng: tables.keyed(**{f"x{p}": values(rng, tables.rows, p) for p in NULL_PERCENTS}),
    "skewed": skewed,
    "small": lambda tables, rng: events(rng, SMALL_BATCH_ROWS, shuffled=True, keys=20),
    "large-shuffled": lambda tables, rng: events(rng, SCALE * tables.rows, shuffled=True),
    "large-arrival": lambda tables, rng: events(rng, SCALE * tables.rows, shuffled=False),
    "tenth-arrival": tenth,
    "tenth-shuffled": lambda tables, rng: tenth(tables, rng).take(rng.permutation(tables.rows // SCALE)),
    "two-keys": two_keys,
    "many-texts": many_texts,
    "views": lambda tables, rng: tables.keyed(g=tables.read("shuffled")["s"].combine_chunks().cast(pa.string_view())),
    "ties": lambda tables, rng: tables.keyed(x=rng.integers(0, 10, tables.rows).astype(np.float64)),
    "reversed": lambda tables, rng: tables.keyed("arrival").take(np.arange(tables.rows)[::-1]),
    "almost-sorted": almost_sorted,
    "clustered": clustered,
    "outliers": outliers,
    "half-null": lambda tables, rng: tables.keyed(x=values(rng, tables.rows, 50)),
}
