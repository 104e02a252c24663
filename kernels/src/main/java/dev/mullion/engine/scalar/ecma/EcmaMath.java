package dev.mullion.engine.scalar.ecma;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.scalar.ScalarKernel;
import dev.mullion.engine.simd.Loops;
import java.util.stream.Stream;

/** JavaScript's functions of one or two doubles. */
enum EcmaMath implements ScalarKernel {
    DIVIDE("/"),
    MIN("min"),
    MAX("max"),
    HYPOT("hypot"),
    POW("pow"),
    ROUND("round"),
    TIME_CLIP("timeClip"),
    AND("&"),
    OR("|"),
    XOR("^"),
    SHIFT_LEFT("<<"),
    SHIFT_RIGHT(">>"),
    SHIFT_RIGHT_UNSIGNED(">>>");

    private final String symbol;

    EcmaMath(String symbol) {
        this.symbol = symbol;
    }

    static EcmaMath of(String symbol) {
        return Stream.of(values())
                .filter(each -> each.symbol.equals(symbol))
                .findFirst()
                .orElseThrow();
    }

    @Override
    public void apply(Lane[] in, int rows, Lane out) {
        long[] left = in[0].values();
        long[] right = in[in.length - 1].values();
        long[] results = out.values();
        if (this == DIVIDE) {
            Loops.ACTIVE.divide(left, right, results, 0, rows);
            return;
        }
        for (int i = 0; i < rows; i++) {
            results[i] = Lane.toBits(apply(Lane.toDouble(left[i]), Lane.toDouble(right[i])));
        }
    }

    private double apply(double a, double b) {
        return switch (this) {
            case DIVIDE -> a / b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            case HYPOT -> Math.hypot(a, b);
            case POW -> Math.pow(a, b);
            case ROUND -> Math.abs(a) < 0x1p52 ? Math.copySign((double) Math.round(a), a) : a;
            case TIME_CLIP -> EcmaDates.clip(a);
            case AND -> int32(a) & int32(b);
            case OR -> int32(a) | int32(b);
            case XOR -> int32(a) ^ int32(b);
            case SHIFT_LEFT -> int32(a) << int32(b);
            case SHIFT_RIGHT -> int32(a) >> int32(b);
            case SHIFT_RIGHT_UNSIGNED -> (double) Integer.toUnsignedLong(int32(a) >>> int32(b));
        };
    }

    /** The low 32 bits of the whole part; 0 for NaN and the infinities. */
    static int int32(double value) {
        return (int) (long) (Math.abs(value) < 0x1p63 ? value : value % 0x1p32);
    }
}
