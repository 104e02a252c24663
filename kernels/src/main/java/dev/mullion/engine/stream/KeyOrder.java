package dev.mullion.engine.stream;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.order.SortCode;
import java.util.Arrays;
import java.util.Comparator;

/** The order of one key's values, as a sort has it. */
record KeyOrder(Kind kind, boolean descending, boolean nullsFirst) implements Comparator<SortValue> {
    static int compare(KeyOrder[] keys, Lane[] a, int rowA, Lane[] b, int rowB) {
        int outcome = 0;
        for (int key = 0; key < keys.length && outcome == 0; key++) {
            outcome = keys[key].compare(a[key], rowA, b[key], rowB);
        }
        return outcome;
    }

    int compare(Lane a, int rowA, Lane b, int rowB) {
        if ((a.valid()[rowA] & b.valid()[rowB]) == 0) {
            return ofNulls(a.valid()[rowA] - b.valid()[rowB]);
        }
        long x = a.values()[rowA];
        long y = b.values()[rowB];
        if (kind.isBytes()) {
            int fromA = Lane.spanStart(x);
            int fromB = Lane.spanStart(y);
            return directed(Arrays.compareUnsigned(
                    a.bytes(), fromA, fromA + Lane.spanLength(x), b.bytes(), fromB, fromB + Lane.spanLength(y)));
        }
        return kind == Kind.DECIMAL ? ofNumbers(a.high()[rowA], x, b.high()[rowB], y) : ofNumbers(0, x, 0, y);
    }

    @Override
    public int compare(SortValue a, SortValue b) {
        if (!a.isValid() || !b.isValid()) {
            return ofNulls(Boolean.compare(a.isValid(), b.isValid()));
        }
        return kind.isBytes()
                ? directed(Arrays.compareUnsigned(a.bytes(), b.bytes()))
                : ofNumbers(a.high(), a.value(), b.high(), b.value());
    }

    private int ofNumbers(long highA, long a, long highB, long b) {
        return directed(
                highA == highB ? Long.compare(SortCode.of(kind, a), SortCode.of(kind, b)) : Long.compare(highA, highB));
    }

    private int ofNulls(int byValidity) {
        return nullsFirst ? byValidity : -byValidity;
    }

    private int directed(int ascending) {
        return descending ? -Integer.signum(ascending) : ascending;
    }
}
