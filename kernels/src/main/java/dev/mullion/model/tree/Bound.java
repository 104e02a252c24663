package dev.mullion.model.tree;

import dev.mullion.model.RequestException;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One end of a frame.
 *
 * @param offset a constant or an expression of the row, never null or negative, for {@code PRECEDING} and {@code FOLLOWING} alone
 */
public record Bound(Kind kind, @Nullable Node offset) implements Serializable {
    public static final Bound UNBOUNDED_PRECEDING = new Bound(Kind.UNBOUNDED_PRECEDING, null);
    public static final Bound CURRENT_ROW = new Bound(Kind.CURRENT_ROW, null);
    public static final Bound UNBOUNDED_FOLLOWING = new Bound(Kind.UNBOUNDED_FOLLOWING, null);

    /** The five bounds of SQL, from earliest to latest. */
    public enum Kind {
        UNBOUNDED_PRECEDING,
        PRECEDING,
        CURRENT_ROW,
        FOLLOWING,
        UNBOUNDED_FOLLOWING
    }

    /** From a signed offset, whose two extremes are unbounded. */
    public static Bound of(long offset) {
        if (offset == Long.MIN_VALUE || offset == Long.MAX_VALUE) {
            return offset < 0 ? UNBOUNDED_PRECEDING : UNBOUNDED_FOLLOWING;
        }
        return signed(Long.signum(offset), Math.abs(offset));
    }

    /** From a signed offset, whose infinities are unbounded. */
    public static Bound of(double offset) {
        if (Double.isNaN(offset)) {
            throw new RequestException("a frame offset cannot be NaN");
        }
        if (Double.isInfinite(offset)) {
            return offset < 0 ? UNBOUNDED_PRECEDING : UNBOUNDED_FOLLOWING;
        }
        return signed((int) Math.signum(offset), Math.abs(offset));
    }

    /** From a signed length of time. */
    public static Bound of(Interval offset) {
        if (!offset.followsCalendar() && offset.time().isZero()) {
            return CURRENT_ROW;
        }
        return offset.hasNegativePart() ? signed(-1, offset.negated()) : signed(1, offset);
    }

    private static Bound signed(int sign, Serializable size) {
        return sign == 0 ? CURRENT_ROW : new Bound(sign < 0 ? Kind.PRECEDING : Kind.FOLLOWING, new Node.Literal(size));
    }
}
