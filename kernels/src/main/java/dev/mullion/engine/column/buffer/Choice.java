package dev.mullion.engine.column.buffer;

import dev.mullion.engine.runtime.Scratch;
import java.util.List;
import org.apache.arrow.memory.util.MemoryUtil;
import org.jspecify.annotations.Nullable;

/** {@code CASE} with one condition, between numbers or times. Both are computed on every row. */
public record Choice(Condition condition, Operand ifTrue, Operand otherwise) implements ValueKernel {
    public static @Nullable ValueKernel of(List<BufferKernel> operands) {
        Condition condition = Condition.of(operands.get(0));
        Operand ifTrue = Operand.of(operands.get(1));
        Operand otherwise = Operand.of(operands.get(2));
        return condition == null || ifTrue == null || otherwise == null
                ? null
                : new Choice(condition, ifTrue, otherwise);
    }

    @Override
    public int spareRanges() {
        return Math.max(condition.spareRanges(), Operand.spareRanges(ifTrue, otherwise));
    }

    @Override
    public long compute(RowRange rows, long[] valid, long room, long spare, Scratch scratch) {
        long[] isTrue = scratch.longs(rows.words());
        long[] validIfTrue = scratch.longs(rows.words());
        condition.test(rows, valid, isTrue, validIfTrue, spare, scratch);
        System.arraycopy(valid, 0, validIfTrue, 0, rows.words());
        long a = ifTrue.compute(0, rows, validIfTrue, spare, scratch);
        long b = otherwise.compute(1, rows, valid, spare, scratch);
        for (int word = 0; word < rows.words(); word++) {
            valid[word] ^= (valid[word] ^ validIfTrue[word]) & isTrue[word];
            long first = (long) word * Long.SIZE;
            blend(
                    isTrue[word],
                    a + first * ifTrue.stride(),
                    b + first * otherwise.stride(),
                    room + 8 * first,
                    rows.rowsIn(word));
        }
        return room;
    }

    private void blend(long isTrue, long a, long b, long out, int count) {
        long strideA = ifTrue.stride();
        long strideB = otherwise.stride();
        long bits = isTrue;
        for (int i = 0; i < count; i++, a += strideA, b += strideB, bits >>>= 1) {
            long value = MemoryUtil.getLong(b);
            MemoryUtil.putLong(out + 8L * i, value ^ ((value ^ MemoryUtil.getLong(a)) & -(bits & 1)));
        }
    }
}
