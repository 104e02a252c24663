package dev.mullion.engine.scalar.cast;

import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.number.Int128;
import dev.mullion.engine.scalar.text.Texts;
import dev.mullion.model.RequestException;
import java.time.DateTimeException;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** The type in which values of several types meet: in a comparison, a {@code CASE}, or as a default. */
public final class CommonType {
    private CommonType() {}

    /**
     * A constant takes the type of the other expressions if that loses nothing. Text beside a temporal value is read as
     * one.
     */
    public static ValueType of(List<BoundExpr> exprs) {
        ValueType type = ValueType.NULL;
        for (BoundExpr expr : exprs) {
            type = Constants.isConstant(expr) ? type : merge(type, expr.type().decoded());
        }
        for (BoundExpr expr : exprs) {
            type = !Constants.isConstant(expr) || expr.kind() == Kind.TEXT ? type : admit(type, expr);
        }
        for (BoundExpr expr : exprs) {
            if (Constants.isConstant(expr) && expr.kind() == Kind.TEXT) {
                type = admit(type, type.kind().isTemporal() ? readAs(expr, type.kind()) : expr);
            }
        }
        if (type.kind() == Kind.OPAQUE) {
            throw new RequestException("values of type " + type + " can be picked, but not compared or chosen between");
        }
        return type;
    }

    /** A text constant as the value of this kind that it spells. Other expressions stay as they are. */
    public static BoundExpr readAs(BoundExpr expr, Kind kind) {
        if (!(Constants.valueOf(expr) instanceof String text)) {
            return expr;
        }
        try {
            return Constants.of(Texts.parse(text, kind));
        } catch (DateTimeException | IllegalArgumentException e) {
            throw new RequestException("cannot read " + Texts.quote(text) + " as a "
                    + (kind.isNumber() ? "number" : kind.name().toLowerCase(Locale.ROOT)));
        }
    }

    private static ValueType admit(ValueType type, BoundExpr constant) {
        if (type.kind() == Kind.BINARY && constant.kind() == Kind.TEXT) {
            return type.arrow() instanceof ArrowType.FixedSizeBinary ? ValueType.BINARY : type;
        }
        ValueType merged = merge(type, constant.type());
        boolean keepsForm = type.kind() != Kind.NULL && (constant.kind() != Kind.FLOAT || type.kind() == Kind.FLOAT);
        return keepsForm && fits(constant, type, merged) ? type : merged;
    }

    private static boolean fits(BoundExpr constant, ValueType type, ValueType wide) {
        if (type.equals(wide) || type.kind() == Kind.OPAQUE) {
            return true;
        }
        BoundExpr narrowed = Casts.orNull(constant, type);
        return (Constants.valueOf(narrowed) != null || Constants.valueOf(constant) == null)
                && Objects.equals(
                        Constants.valueOf(Casts.orNull(narrowed, wide)),
                        Constants.valueOf(Casts.orNull(constant, wide)));
    }

    static ValueType merge(ValueType a, ValueType b) {
        if (a.equals(b) || b.kind() == Kind.NULL || a.kind() == Kind.NULL) {
            return a.kind() == Kind.NULL ? b : a;
        }
        Set<Kind> kinds = EnumSet.of(a.kind(), b.kind());
        if (a.kind().isNumber() && b.kind().isNumber()) {
            if (kinds.contains(Kind.FLOAT)) {
                return ValueType.FLOAT64;
            }
            if (!kinds.contains(Kind.DECIMAL) && (!kinds.contains(Kind.UNSIGNED) || !(a.isSigned() || b.isSigned()))) {
                return kinds.contains(Kind.UNSIGNED) ? ValueType.UINT64 : ValueType.INT64;
            }
            return ValueType.decimal(Int128.PRECISION, Math.max(a.scale(), b.scale()));
        }
        if (kinds.contains(Kind.TIMESTAMP)
                && EnumSet.of(Kind.DATE, Kind.TIMESTAMP).containsAll(kinds)) {
            ValueType stamp = a.hasZone() || b.kind() == Kind.DATE ? a : b;
            return stamp.withUnit(finer(a, b).unit());
        }
        if (kinds.size() > 1 || a.kind() == Kind.OPAQUE) {
            throw new RequestException("cannot mix " + a + " and " + b + "; cast one of them");
        }
        return switch (a.kind()) {
            case TEXT -> ValueType.TEXT;
            case BINARY -> ValueType.BINARY;
            case BOOLEAN -> ValueType.BOOLEAN;
            default -> finer(a, b);
        };
    }

    public static ValueType finer(ValueType a, ValueType b) {
        return a.nanosPerTick() <= b.nanosPerTick() ? a : b;
    }
}
