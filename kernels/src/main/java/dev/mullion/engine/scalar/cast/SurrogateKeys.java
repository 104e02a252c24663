package dev.mullion.engine.scalar.cast;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.take.ListColumn;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.order.SortCode;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Kernels;
import java.util.List;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;

/**
 * The engine orders every key by one rule, and cannot compare lists. Where a dialect needs another rule, it sorts or
 * groups by one of these functions of the key instead. Each returns its operand as it is if the rules agree on that
 * type.
 */
public final class SurrogateKeys {
    private static final long BELOW_NUMBERS = SortCode.of(Double.NEGATIVE_INFINITY) - 1;

    private SurrogateKeys() {}

    /** Sorts as a float does, but with NaN below all numbers. */
    public static BoundExpr nanLowest(BoundExpr operand) {
        if (operand.kind() != Kind.FLOAT) {
            return operand;
        }
        return Kernels.strict("nan_lowest_key", ValueType.INT64, List.of(operand), (in, rows, out) -> {
            long[] values = in[0].values();
            long[] codes = out.values();
            for (int i = 0; i < rows; i++) {
                double value = Lane.toDouble(values[i]);
                codes[i] = Double.isNaN(value) ? BELOW_NUMBERS : SortCode.of(value);
            }
        });
    }

    /**
     * Sorts as text does by UTF-16 code unit. That differs from UTF-8 only in putting U+E000 to U+FFFF, whose first
     * bytes are EE and EF, after the four-byte characters. An ordered dictionary keeps its own order.
     */
    public static BoundExpr utf16(BoundExpr operand) {
        DictionaryEncoding dictionary = operand.type().dictionary();
        if (operand.kind() != Kind.TEXT || (dictionary != null && dictionary.isOrdered())) {
            return operand;
        }
        return Kernels.of("utf16_key", ValueType.BINARY, List.of(operand), (in, rows, out) -> {
            out.copy(0, rows, in[0], 0, false);
            out.copyBytesOf(in[0]);
            byte[] bytes = out.bytes();
            for (int at = 0, end = out.bytesUsed(); at < end; at++) {
                if ((bytes[at] & 0xFE) == 0xEE) {
                    bytes[at] |= 0x10;
                }
            }
        });
    }

    /** Bytes that are equal where two lists of one type are. */
    public static BoundExpr list(BoundExpr operand) {
        return ListColumn.isList(operand.type()) ? NestedKeys.of(operand) : operand;
    }
}
