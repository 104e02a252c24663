package dev.mullion.engine.scalar.logic;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.Operation;
import dev.mullion.engine.scalar.ScalarKernel;
import dev.mullion.engine.scalar.cast.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * {@code IN}, which means an {@code OR} of equalities. The constants that need the same conversion of the subject are
 * searched together, so a row costs at most the logarithm of their number.
 */
public final class Membership {
    /** Below this, a loop without branches for each constant is quicker than a search. */
    private static final int FEWEST_SEARCHED = 8;

    /** Integers and dates that lie within such a range are looked up in a table. */
    private static final int WIDEST_TABLE = 1 << 16;

    private Membership() {}

    /** The subject, and then the items. */
    public static BoundExpr bind(List<BoundExpr> operands) {
        List<BoundExpr> tests = new ArrayList<>();
        Map<BoundExpr, List<BoundExpr>> constants = new LinkedHashMap<>();
        for (BoundExpr item : operands.subList(1, operands.size())) {
            List<BoundExpr> pair = Comparisons.align(List.of(operands.get(0), item));
            if (operands.size() > FEWEST_SEARCHED && literal(pair.get(1)) != null) {
                constants
                        .computeIfAbsent(pair.get(0), subject -> new ArrayList<>())
                        .add(pair.get(1));
            } else {
                tests.add(Comparisons.ofAligned(Comparisons.EQUAL, pair));
            }
        }
        constants.forEach((subject, items) -> tests.add(search(subject, items)));
        return Logic.join("or", tests);
    }

    /** The value of a constant, or the text that is cast to a binary value, which is never folded. */
    static @Nullable Object literal(BoundExpr expr) {
        boolean isCastText = expr.kind() == Kind.BINARY
                && expr.operation() instanceof Operation.Elementwise operation
                && operation.name().equals("cast");
        return Constants.valueOf(isCastText ? expr.operands().get(0) : expr);
    }

    private static BoundExpr search(BoundExpr subject, List<BoundExpr> items) {
        Lane entries = Lane.withRoomFor(items.size());
        StringBuilder name = new StringBuilder("in");
        for (int i = 0; i < items.size(); i++) {
            Object value = Objects.requireNonNull(literal(items.get(i)));
            Values.set(value, items.get(i).type(), entries, i);
            entries.valid()[i] = 1;
            name.append(' ').append(entries.values()[i]).append(':').append(value);
        }
        LongSummaryStatistics range =
                Arrays.stream(entries.values(), 0, items.size()).summaryStatistics();
        long span = range.getMax() - range.getMin();
        if ((subject.kind() == Kind.INTEGER || subject.kind() == Kind.DATE) && span >= 0 && span < WIDEST_TABLE) {
            ScalarKernel lookUp = lookUp(entries.values(), items.size(), range.getMin(), (int) span + 1);
            return Kernels.strict(name.toString(), ValueType.BOOLEAN, List.of(subject), lookUp);
        }
        ValueIndex index = new ValueIndex(subject.kind(), entries, items.size());
        return Kernels.strict(name.toString(), ValueType.BOOLEAN, List.of(subject), (in, rows, out) -> {
            byte[] valid = out.valid();
            long[] results = out.values();
            for (int i = 0; i < rows; i++) {
                results[i] = valid[i] != 0 && index.find(in[0], i) != ValueIndex.ABSENT ? 1 : 0;
            }
        });
    }

    private static ScalarKernel lookUp(long[] members, int count, long least, int size) {
        // The last entry stands for all values outside the range.
        byte[] table = new byte[size + 1];
        for (int i = 0; i < count; i++) {
            table[(int) (members[i] - least)] = 1;
        }
        return (in, rows, out) -> {
            long[] values = in[0].values();
            long[] results = out.values();
            for (int i = 0; i < rows; i++) {
                long beyond = values[i] - least - size;
                long isInside = (beyond & ~(beyond + size)) >> 63;
                results[i] = table[size + (int) (beyond & isInside)];
            }
        };
    }
}
