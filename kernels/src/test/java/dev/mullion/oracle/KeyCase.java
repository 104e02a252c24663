package dev.mullion.oracle;

import dev.mullion.model.Functions;
import dev.mullion.model.SortKey;
import dev.mullion.testing.TestColumn;
import dev.mullion.testing.TestTable;
import dev.mullion.testing.Values;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;

/** A sort key, as SQL, in the typed API and as a comparison of rows. */
record KeyCase(String column, boolean descending, boolean nullsFirst) {
    KeyCase(String column) {
        this(column, false, false);
    }

    String sql() {
        return column + (descending ? " DESC" : "") + (nullsFirst ? " NULLS FIRST" : "");
    }

    SortKey typed() {
        SortKey key = descending ? Functions.desc(column) : Functions.asc(column);
        return nullsFirst ? key.nullsFirst() : key;
    }

    /** The order of the column's values, nulls among them. */
    Comparator<Object> valueOrder(TestTable table) {
        Comparator<Object> ascending = ascending(table.column(column));
        Comparator<Object> directed = descending ? ascending.reversed() : ascending;
        return nullsFirst ? Comparator.nullsFirst(directed) : Comparator.nullsLast(directed);
    }

    static Comparator<Integer> rowOrder(List<KeyCase> keys, TestTable table) {
        Comparator<Integer> order = Comparator.nullsFirst(null); // Without keys, all rows tie.
        for (KeyCase key : keys) {
            order = order.thenComparing(table.values(key.column)::get, key.valueOrder(table));
        }
        return order;
    }

    /** The table's row numbers in a stable sort. */
    static List<Integer> sortedRows(List<KeyCase> keys, TestTable table) {
        return IntStream.range(0, table.rowCount())
                .boxed()
                .sorted(rowOrder(keys, table))
                .toList();
    }

    static Comparator<Object> ascending(TestColumn column) {
        DictionaryEncoding dictionary = column.field().getDictionary();
        if (dictionary == null || !dictionary.isOrdered()) {
            return KeyCase::compare;
        }
        Map<Object, Integer> positions = new HashMap<>();
        column.values().forEach(value -> positions.putIfAbsent(value, positions.size()));
        return Comparator.comparing(positions::get);
    }

    /** Adding 0.0 turns -0 into 0. Hex digits order as the bytes that they stand for, so binary needs no case. */
    @SuppressWarnings("unchecked")
    static int compare(Object a, Object b) {
        if (a instanceof Double x) {
            return Double.compare(x + 0.0, (Double) b + 0.0);
        } else if (a instanceof String text) {
            return Arrays.compareUnsigned(
                    text.getBytes(StandardCharsets.UTF_8), ((String) b).getBytes(StandardCharsets.UTF_8));
        }
        return a.getClass() == b.getClass()
                ? ((Comparable<Object>) a).compareTo(b)
                : Values.exact(a).compareTo(Values.exact(b));
    }
}
