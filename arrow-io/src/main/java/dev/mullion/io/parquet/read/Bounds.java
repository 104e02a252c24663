package dev.mullion.io.parquet.read;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.mullion.engine.column.layout.Layout;
import java.nio.ByteBuffer;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** What a chunk's statistics prove of its values, in the plain encoding of its physical type. Null proves nothing. */
record Bounds(@Nullable ByteBuffer lower, @Nullable ByteBuffer upper) {
    private static final Bounds UNKNOWN = new Bounds(null, null);

    static Bounds of(Footer footer, int rowGroup, Node.Leaf leaf) {
        Statistics statistics = footer.chunk(rowGroup, leaf).statistics;
        ArrowType type = Layout.storage(leaf.field());
        DictionaryEncoding dictionary = leaf.field().getDictionary();
        // An ordered dictionary sorts by position, and the statistics by value.
        if (statistics == null
                || !LeafTypes.isOrdered(leaf.element())
                || (dictionary != null && dictionary.isOrdered())) {
            return UNKNOWN;
        }
        Bounds stated = stated(statistics, footer.order(leaf), leaf, type);
        if (!isValue(stated.lower, leaf, type) || !isValue(stated.upper, leaf, type)) {
            return UNKNOWN;
        } else if (type instanceof ArrowType.FloatingPoint) {
            return stated.ofFloats(statistics.isSetNan_count() && statistics.nan_count == 0);
        }
        return type instanceof ArrowType.Decimal && isArray(leaf) && misordersDecimals(footer.writer())
                ? UNKNOWN
                : stated;
    }

    /** The deprecated fields were compared as signed numbers or signed bytes, whatever the type. */
    private static Bounds stated(Statistics statistics, @Nullable ColumnOrder order, Node.Leaf leaf, ArrowType type) {
        boolean isKnownOrder = order != null
                && (order.isSetTYPE_ORDER()
                        || (order.isSetIEEE_754_TOTAL_ORDER() && type instanceof ArrowType.FloatingPoint));
        if (isKnownOrder && (statistics.isSetMin_value() || statistics.isSetMax_value())) {
            return new Bounds(bytes(statistics.min_value), bytes(statistics.max_value));
        }
        boolean isUnsigned = type instanceof ArrowType.Int integer && !integer.getIsSigned();
        return isArray(leaf) || isUnsigned ? UNKNOWN : new Bounds(bytes(statistics.min), bytes(statistics.max));
    }

    private static @Nullable ByteBuffer bytes(@Nullable ByteBuffer stored) {
        return stored == null ? null : stored.slice().order(LITTLE_ENDIAN);
    }

    private static boolean isArray(Node.Leaf leaf) {
        return leaf.physicalType() == Type.BYTE_ARRAY || leaf.physicalType() == Type.FIXED_LEN_BYTE_ARRAY;
    }

    /** Before Arrow 4, parquet-cpp compared the bytes of decimals as signed. */
    private static boolean misordersDecimals(String writer) {
        return writer.matches("(?s)parquet-cpp( version|-arrow version [0-3]\\.).*");
    }

    /** Whether a bound is absent, or converts to the Arrow type unchanged. */
    private static boolean isValue(@Nullable ByteBuffer bound, Node.Leaf leaf, ArrowType type) {
        if (bound == null) {
            return true;
        } else if (leaf.width() != Values.VARIABLE && bound.limit() != leaf.width()) {
            return false;
        } else if (type instanceof ArrowType.Decimal decimal) {
            return bound.limit() > 0 && bound.limit() <= decimal.getBitWidth() / 8;
        } else if (type instanceof ArrowType.Int integer && integer.getBitWidth() < Integer.SIZE) {
            int offset = integer.getIsSigned() ? 1 << (integer.getBitWidth() - 1) : 0;
            return (bound.getInt(0) + offset) >>> integer.getBitWidth() == 0;
        }
        return !(type instanceof ArrowType.Bool) || bound.get(0) == 0 || bound.get(0) == 1;
    }

    /** Writers leave NaN out, or let it spoil their comparisons, and take the two zeros for one. */
    private Bounds ofFloats(boolean hasNoNan) {
        if (isNan(lower) || isNan(upper)) {
            return UNKNOWN;
        }
        return new Bounds(signedZero(lower, 0x80), hasNoNan ? signedZero(upper, 0) : null);
    }

    private static boolean isNan(@Nullable ByteBuffer bound) {
        return bound != null
                && switch (bound.limit()) {
                    case Double.BYTES -> Double.isNaN(bound.getDouble(0));
                    case Float.BYTES -> Float.isNaN(bound.getFloat(0));
                    default -> (bound.getShort(0) & 0x7FFF) > 0x7C00;
                };
    }

    /** Gives a zero this highest byte. */
    private static @Nullable ByteBuffer signedZero(@Nullable ByteBuffer bound, int sign) {
        if (bound == null) {
            return null;
        }
        int last = bound.limit() - 1;
        ByteBuffer zero = ByteBuffer.allocate(bound.limit()).put(last, (byte) (sign ^ 0x80));
        return bound.equals(zero) ? zero.put(last, (byte) sign) : bound;
    }
}
