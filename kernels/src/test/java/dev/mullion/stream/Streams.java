package dev.mullion.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import dev.mullion.model.Aggregate;
import dev.mullion.model.Options;
import dev.mullion.model.StorableAggregate;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestStream;
import dev.mullion.testing.TestTable;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** What the tests of streams share. */
final class Streams {
    private Streams() {}

    /** The digits of the values, one after another. It fails on a negative one. */
    static class Digits implements Aggregate<String> {
        private static final long serialVersionUID = 1;

        @Override
        public String empty() {
            return "";
        }

        @Override
        public String add(String state, double[] arguments) {
            if (arguments[0] < 0) {
                throw new UnsupportedOperationException("no digit");
            }
            return state + (long) arguments[0] % 10;
        }

        @Override
        public String combine(String earlier, String later) {
            return earlier + later;
        }

        @Override
        public Double finish(String state) {
            return state.isEmpty() ? null : Double.valueOf(state);
        }
    }

    static final class StoredDigits extends Digits implements StorableAggregate<String> {
        private static final long serialVersionUID = 1;

        @Override
        public void write(String state, DataOutput output) throws IOException {
            output.writeUTF(state);
        }

        @Override
        public String read(DataInput input) throws IOException {
            return input.readUTF();
        }
    }

    /** A table of a key {@code g}, a time {@code t} and a value {@code x}, given row after row. */
    static TestTable rows(Object... cells) {
        List<List<Object>> columns = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (int i = 0; i < cells.length; i++) {
            columns.get(i % 3).add(cells[i]);
        }
        return Tables.empty()
                .withColumn("g", "utf8", columns.get(0))
                .withColumn("t", "int64", columns.get(1))
                .withColumn("x", "int64", columns.get(2));
    }

    /** A stream of {@link #rows}, whose calls may name the window {@code w}. */
    static TestStream open(String calls, Options options) {
        return new TestStream(Mullion.sql(calls + " WINDOW w AS (PARTITION BY g ORDER BY t)"), rows(), options);
    }

    static TestStream open(String calls) {
        return open(calls, Options.defaults());
    }

    static TestTable range(TestTable table, int from, int to) {
        return table.take(IntStream.range(from, to).boxed().toList());
    }

    /** The rows of some results by their column {@code id}, of which none may come twice. */
    static Map<Long, List<Object>> byId(List<TestTable> results) {
        Map<Long, List<Object>> rows = new TreeMap<>();
        for (TestTable result : results) {
            for (int row = 0; row < result.rowCount(); row++) {
                int at = row;
                List<Object> values = result.columns().stream()
                        .map(column -> column.values().get(at))
                        .toList();
                assertThat(rows.put((Long) result.values("id").get(row), values))
                        .as("an earlier result")
                        .isNull();
            }
        }
        return rows;
    }
}
