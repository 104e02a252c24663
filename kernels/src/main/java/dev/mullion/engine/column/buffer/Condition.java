package dev.mullion.engine.column.buffer;

import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.layout.Layout;
import dev.mullion.engine.runtime.Scratch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A condition whose result is two bitmaps: the rows on which it is true, and those on which it is false. */
@FunctionalInterface
public non-sealed interface Condition extends BufferKernel {
    /**
     * Sets both bitmaps' words. The bits of rows that are not {@code wanted} may be anything.
     *
     * @param spare room for {@link #spareRanges}
     */
    void test(RowRange rows, long[] wanted, long[] isTrue, long[] isFalse, long spare, Scratch scratch);

    /** The kernel as a condition, if it is one or a boolean column. */
    static @Nullable Condition of(BufferKernel kernel) {
        Column column = plainColumn(kernel);
        if (column == null || column.layout() != Layout.BIT) {
            return kernel instanceof Condition condition ? condition : null;
        }
        return (rows, wanted, isTrue, isFalse, spare, scratch) -> {
            for (int word = 0; word < rows.words(); word++) {
                isTrue[word] = rows.trueRows(column, word);
                isFalse[word] = rows.validity(column, word) & ~isTrue[word];
            }
        };
    }

    /** The column that a kernel reads on the same row, if its buffers hold the values and their nulls. */
    static @Nullable Column plainColumn(BufferKernel kernel) {
        return kernel instanceof Stored stored
                        && stored.offset() == 0
                        && stored.column().isPlain()
                ? stored.column()
                : null;
    }

    static @Nullable Condition isNull(List<BufferKernel> operands) {
        Column column = plainColumn(operands.get(0));
        if (column == null) {
            return null;
        }
        return (rows, wanted, isTrue, isFalse, spare, scratch) -> {
            for (int word = 0; word < rows.words(); word++) {
                isFalse[word] = rows.validity(column, word);
                isTrue[word] = ~isFalse[word];
            }
        };
    }

    static @Nullable Condition not(List<BufferKernel> operands) {
        Condition operand = of(operands.get(0));
        return operand == null ? null : operand.negated();
    }

    /** {@code AND}, or else {@code OR}. The second operand is asked only about the rows that the first leaves open. */
    static @Nullable Condition join(boolean isAnd, List<BufferKernel> operands) {
        Condition a = of(operands.get(0));
        Condition b = of(operands.get(1));
        if (a == null || b == null) {
            return null;
        }
        boolean swaps = a.cost() > b.cost();
        Condition first = swaps ? b : a;
        Condition second = swaps ? a : b;
        return isAnd ? new Conjunction(first, second) : new Conjunction(first.negated(), second.negated()).negated();
    }

    /** The tests of text among its parts, which take time only on the rows that are wanted. */
    default int cost() {
        return 0;
    }

    default Condition negated() {
        return new Negation(this);
    }

    /** {@code NOT}. */
    record Negation(Condition operand) implements Condition {
        @Override
        public void test(RowRange rows, long[] wanted, long[] isTrue, long[] isFalse, long spare, Scratch scratch) {
            operand.test(rows, wanted, /* isTrue= */ isFalse, /* isFalse= */ isTrue, spare, scratch);
        }

        @Override
        public int cost() {
            return operand.cost();
        }

        @Override
        public int spareRanges() {
            return operand.spareRanges();
        }
    }

    /** {@code AND}. */
    record Conjunction(Condition first, Condition second) implements Condition {
        @Override
        public void test(RowRange rows, long[] wanted, long[] isTrue, long[] isFalse, long spare, Scratch scratch) {
            int words = rows.words();
            long[] open = scratch.longs(words);
            long[] secondTrue = scratch.longs(words);
            long[] secondFalse = scratch.longs(words);
            first.test(rows, wanted, isTrue, isFalse, spare, scratch);
            for (int word = 0; word < words; word++) {
                open[word] = wanted[word] & ~isFalse[word];
            }
            second.test(rows, open, secondTrue, secondFalse, spare, scratch);
            for (int word = 0; word < words; word++) {
                isTrue[word] &= secondTrue[word];
                isFalse[word] |= secondFalse[word];
            }
        }

        @Override
        public int cost() {
            return first.cost() + second.cost();
        }

        @Override
        public int spareRanges() {
            return Math.max(first.spareRanges(), second.spareRanges());
        }
    }
}
